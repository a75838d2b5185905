"""The words that name a secret, and those that only talk about one."""

import re
from collections import defaultdict
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache


class Kind(Enum):
    PASSWORD = auto()
    """Chosen by a person, so it may be plain words."""
    SECRET = auto()
    """A token or key that is called one: mostly generated, sometimes chosen."""
    KEY = auto()
    """A name with other meanings too. Only a generated value counts."""
    PIN = auto()
    LOGIN = auto()
    """A user and a password together."""


@dataclass(frozen=True)
class Name:
    """A secret's name where it stands in a text."""

    text: str
    start: int
    end: int
    kind: Kind

    @property
    def written(self) -> str:
        return self.text[self.start : self.end]

    @property
    def before(self) -> str:
        return self.text[max(self.start - 120, 0) : self.start]

    @property
    def is_foreign(self) -> bool:
        return self.written.lower().startswith(tuple(FOREIGN))

    @property
    def opens_a_line(self) -> bool:
        return not self.before.rpartition("\n")[2].strip()

    @property
    def follows_a_user(self) -> bool:
        return bool(re.search(r"(?i)\b(?:user(?:name)?|login|uid|ssid|email)\b[^.]{2,40}$|\bwi-?fi $", self.before))

    @property
    def is_about_access(self) -> bool:
        """A mere "key" or "auth" is a secret's name where the talk is of networks or ciphers."""
        around = self.text[max(self.start - 80, 0) : self.end + 80]
        return bool(re.search(_ACCESS, around))

    @property
    def is_a_verdict(self) -> bool:
        """A test runner's `--- PASS: name`, unlike `USER: ann PASS: ...`."""
        is_assigned = self.text.startswith(("=", " ="), self.end)
        return self.written == "PASS" and not is_assigned and not re.search(r"USER|LOGIN", self.before[-60:])

    @property
    def is_vague(self) -> bool:
        """Tests pass, and a shell prints its `pwd`."""
        is_alone = self.written.lower() in ("pass", "pwd", "oldpwd") and not re.search(r"\w\.$", self.before[-2:])
        return is_alone or bool(re.fullmatch(r"(?:[a-z]+-)+pass", self.written))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _any_of(*patterns: str) -> re.Pattern[str]:
    """Match the first of these that fits. Each must open with a plain letter, by which `re` skips the others."""
    rests = defaultdict(list)
    for pattern in patterns:
        rests[pattern[0]].append(pattern[1:])
    return re.compile("|".join(f"{first}(?:{'|'.join(each)})" for first, each in rests.items()))


# These are whole names wherever they stand, since other languages inflect them or write no spaces.
_OTHER_LANGUAGES = {
    Kind.PASSWORD: (
        "secret word|secret phrase|security answer|secret answer|pasword|passwrd|paswoord|motdepasse|mot_de_passe"
        "|mdp|parola|lozinka|geslo|parool|slaptažodis|lykilorð|contrasenya|katalaluan|nenosiri|sifre|losenord|p/w"
        "|pass phrase|pass word|passwort|kennwort|contraseña|contrasena|mot de passe|senha"
        "|palavra-passe|wachtwoord|hasło|haslo|heslo|lösenord|passord|adgangskode|kodeord"
        "|salasana|jelszó|jelszav|parolă|şifre|kata sandi|mật khẩu|пароль|пароля|парола|κωδικός"
        "|סיסמה|סיסמא|كلمة المرور|كلمة السر|رمز عبور|पासवर्ड|รหัสผ่าน|密码|密碼|口令|パスワード|비밀번호|비번|암호"
    ),
    Kind.SECRET: (
        "totp seed|otp seed|2fa seed|mfa seed|geheimnis|secreto|segredo|segreto|klucz|nyckel|anahtar|секрет"
        "|schlüssel|clave|chave|clé|chiave|sleutel|jeton|ключ|токен|密钥|密鑰|秘钥|令牌|金鑰|トークン|apiキー|토큰"
    ),
    Kind.PIN: (
        "safe combination|lock combination|geheimzahl|geheimnummer|code de ma carte|code de carte|code secret"
        "|code confidentiel|pincode|пин|暗証番号"
    ),
    Kind.LOGIN: ("zugangsdaten|anmeldedaten|identifiants|credenciales|логин|账号|帳號"),
}
FOREIGN = {word: kind for kind, words in _OTHER_LANGUAGES.items() for word in words.split("|")}
STEM = _any_of(
    *FOREIGN,
    *("pass", "pw", "psk", "secret", "token", "key", "cred", "auth", "salt", "pepper", "cookie", "mnemonic", "bearer"),
    *("community", "log ?[io]n", "sign in", "p(?:in|uk|at)(?![a-z])", "otp", "cv[vc]"),
    *(f"{word}[ _-]?code" for word in ("backup", "recovery", "security", "access")),
    *("seed phrase", "recovery phrase"),
)

_ACCESS = (
    r"(?i)auth|community|pragma|jwt|ssid|wlan|wi-?fi|wpa|psk|radius|tacacs|vpn|crypt|cipher|\baes|hmac|licen[sc]e"
    r"|option key"
)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_KINDS = (
    (Kind.PASSWORD, r".*pass(?:word|wd|phrase|code)s?|.*pwd|.{0,8}pw|psk|mnemonic|seedphrase|recoveryphrase"),
    (
        Kind.PASSWORD,
        r"(?!(?:by|com|sur|tres|over|under|encom|low|high|band|multi|sub|render|one"
        r"|first)pass).*pass",
    ),
    (Kind.SECRET, r".*secrets?|.*token|.*authtok|salt|pepper|bearer"),
    (Kind.KEY, r"(?!(?:mon|don|tur|hoc|joc|whis|hot)key).*keys?|tokens|.*auth|authorization|cookie|pat|.*community"),
    (Kind.PIN, r"pin|puk|otp|cv[vc]|(?:backup|recovery|security|access)codes?"),
    (Kind.LOGIN, r"credentials?|creds?|login|logon|signin"),
)
_PASSWORD_BY_ANOTHER_NAME = r".*(?:masterauth|(?:wifi|wpa|wep|wlan|wireless|network|networksecurity)key)"
_NO_PASSWORD = _words("may can should must will first second one single render")
_SAME = _words("value base str string text plain confirm confirmation repeat again new old prod dev staging test")
_SECRET_KEYS = _words(
    "api access secret private priv account auth signing encryption license licence master shared preshared app client "
    "subscription recovery unseal deploy admin service product activation crypto hmac aes jwt wifi wpa"
)
_OTHER_KEYS = _words(
    "primary foreign partition sort cache public pub idempotency object row hash range map dict lookup routing host "
    "publishable site page next continuation cursor cancellation max min num total input output eos bos pad unk stop"
)
# After a secret's name, these make it the name of something else: `TOKEN_FILE`, `passwordLength`.
_ABOUT = _words(
    "file files path dir url uri endpoint id ids name names type types model length len size count limit budget"
    " usage used "
    "policy field label prompt hint error message regex pattern min max ttl expiry expires expiration timeout header"
    " prefix "
    "env var ref arn stdin enabled required reset changed provider method mode format algorithm fingerprint version"
    " manager "
    "input placeholder strength encoder command helper store index validator validators authentication at rounds"
    " hasher hashers"
)
# In a sentence these do the same: "the password form".
_THINGS = _ABOUT | _words(
    "grant recovery entry support feature option flag setting screen dialog form page flow column variable parameter "
    "argument generator rule storage vault value history toggle validation check bug test"
)
FUNCTION_WORDS = _words(
    "first instead whatever "
    "a an the this that these those my your his her its our their it i you he she we they there here what which "
    "who how why when where whether if because since so and or but nor not no never always also still now just "
    "only very too quite really in on at by to for from of with without as via over under into than like about "
    "after before inside behind per through is are was were be been being has have had do does did can could will "
    "would should must may might same another other some something anything nothing any all both each one more "
    "most less much yet again already then today yesterday tomorrow please btw though ok okay up out down off me "
    "us them him der die das ein eine nicht kein im zu und oder aber sehr noch jetzt schon wie mein dein bei auf "
    "für von mit nur le la les un une pas dans trop très et ou mais sur du de el los las una muy en y o pero mi "
    "tu su não muito e um uma em na il lo non troppo het een niet te не в на и или но слишком nie jest za inte "
    "för ei ole liian"
)
SAID_OF_A_PASSWORD = _words(
    "minimum maximum numeric alphanumeric lowercase uppercase obsolete legacy visible "
    "wrong right correct incorrect valid invalid secure insecure empty blank null fine good bad weak strong short "
    "long safe unsafe secret private public optional mandatory necessary different unknown known hidden gone lost "
    "reset below above set unset sent kept read written shown given taken chosen stolen forgotten forgot broken "
    "built held left put made found hard easy simple complex old new ready present absent case plain plaintext "
    "cleartext clear random unique enough important sensitive temporary default identical equal true false none "
    "part stale current active due fresh see ask use enter type check change update rotate make get keep protect "
    "login log access continue proceed confirm unlock connect work match password passwords string text hash "
    "bcrypt scrypt argon done urgent key critical essential crucial common better best user username email auth "
    "admin-only undefined missing static dynamic constant global local vulnerable worth falsch richtig korrekt "
    "abgelaufen ungültig gültig leer sicher unsicher geheim weg erforderlich geändert gespeichert faux expiré "
    "invalide vide obligatoire requis oublié incorrecta incorrecto correcta obligatoria segura inválida válida "
    "errada incorreta obrigatória fraca sbagliata errata scaduta fout onjuist verlopen verplicht fel väärä"
)


@lru_cache(maxsize=4096)
def kind_of(identifier: str, word_before: str = "") -> Kind | None:
    """Tell which kind of secret an identifier such as `dbPassword` or `API_KEY_2` names, if any."""
    words = [word.lower() for word in _PIECE.findall(identifier)]
    if words[-2:] == ["key", "material"] or re.fullmatch(
        _PASSWORD_BY_ANOTHER_NAME, "".join([word_before.lower(), *words])
    ):
        return Kind.PASSWORD
    if len(words) > 1 and words[-1] in ("code", "codes", "phrase", "in", "on", "word"):
        words[-2:] = ["pin" if words[-2] == "pin" else "".join(words[-2:])]
    for place in reversed(range(len(words))):
        word, before, after = words[place], words[place - 1] if place else word_before.lower(), words[place + 1 :]
        kind = next((kind for kind, pattern in _KINDS if re.fullmatch(pattern, word)), None)
        if kind is None or (word == "pass" and before in _NO_PASSWORD):
            continue
        if _ABOUT.intersection(after) or (word.startswith(("key", "token")) and before in _OTHER_KEYS):
            return None
        if kind is Kind.KEY and "key" in word and {before, words[0], word.partition("key")[0]} & _SECRET_KEYS:
            kind = Kind.SECRET
        if not after or (len(after) == 1 and after[0] in _SAME) or (identifier.isupper() and len(after) == 1):
            return kind
        return Kind.KEY if kind in (Kind.PASSWORD, Kind.SECRET, Kind.KEY) else None
    return None


def is_a_thing(word: str) -> bool:
    """Tell whether a word after a secret's name makes it the name of something else, as "manager" does."""
    return word in _THINGS or word.removesuffix("s") in _THINGS


def repeats_a_name(value: str) -> bool:
    """Tell whether plain words are a variable or a label, as in `password=db_password` or `"Enter a password"`."""
    words = re.findall(r"[^\W\d]+", value[:100])[:8]
    return any(word.lower() in FOREIGN or kind_of(word) for word in words)
