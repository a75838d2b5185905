"""Remove secrets from text before it is stored or sent anywhere.

Every rule names words that must occur for it to match, so ordinary prose costs a few substring
searches. Every repetition is bounded or never backtracks, which keeps the time linear.
"""

import re
from typing import NamedTuple

REDACTED = "[REDACTED]"

_REMEMBERED_SECRETS = 256


class _Rule(NamedTuple):
    hints: tuple[str, ...]
    pattern: re.Pattern[str]
    # True where the shape alone proves a secret; otherwise the value has to look like one.
    certain: bool


def _rule(hints: str, pattern: str, *, certain: bool = True) -> _Rule:
    return _Rule(tuple(hints.split("|")), re.compile(pattern), certain)


def _token(hints: str, shape: str) -> _Rule:
    # A key may touch Chinese or Japanese text, or follow an escape in JSON or a URL.
    return _rule(hints, rf"(?a)(?:(?<![\w-])|(?<=\\[nrt])|(?<=%[0-9A-F]{{2}}))(?P<secret>{shape})")


def _prefixed(prefixes: str, rest: str) -> _Rule:
    choices = "|".join(map(re.escape, prefixes.split()))
    return _token("|".join(prefixes.lower().split()), f"(?:{choices}){rest}")


_NAME_HINTS = (
    "passw|passphrase|passcode|pass=|pass:|pass =|pass is|pass\"|pass'|pwd|secret|token|credential"
    "|key=|key:|key =|key\"|key'|key\\|key*|key is|key was|key for|key to|key of|key on"
)
_PASSWORD = r"pass(?:word|wd|phrase|code)|(?<![a-z])pass|(?<=[_.;-])pwd"
_KEY = (
    r"secret|token|credentials?"
    r"|(?:api|access|secret|private|account|auth|signing|encryption|licen[sc]e|master)[ _-]?key"
)
_QUOTED = r"""(?P<quote>\\?["'`])(?P<secret>[^\n]{1,500}?)(?P=quote)"""
_BARE = r"""(?P<secret>[^\s"'`=>](?:(?![.,;"'`)}\]]{0,4}(?:\s|$)|\\n|&\w{1,40}=|",)\S)*+)"""
_ASSIGNED = r"""(?:\\?["']|\*\*)?[ \t]{0,8}(?::=|=>|[:=])(?:\*\*)?[ \t]{0,8}"""
_SPOKEN = r"(?: (?:for|to|of|on)(?: [\w.@'-]{1,40}){1,4}?)?(?: is| was|'s| to)(?: now| still| just)?:? "
# Where a name only suggests a secret, the value has to mix letters and digits.
_MIXED = r"""["'`]?(?=[^\s"'`]{0,200}\d)(?=[^\s"'`]{0,200}[A-Za-z])(?P<secret>[\w+/!@#$%^*~-][\w+/=!@#$%^*~-]{7,})"""
_OTHER_LANGUAGES = "passwort|kennwort|contraseña|mot de passe|senha|wachtwoord|пароль|密码|パスワード"
_NOT_A_DATABASE_KEY = r"(?<!PRIMARY)(?<!FOREIGN)(?<!PARTITION)(?<!SORT)(?<!CACHE)(?<!PUBLIC)"
_SAID_OF_A_PASSWORD = (
    r"\w+(?:ed|ing|ble)|(?:in)?(?:correct|valid|secure)|wrong|right|empty|blank|null|fine|okay|good|weak|strong|short"
    r"|long|safe|secret|optional|mandatory|different|unknown|hidden|gone|lost|reset|here|there|below|above|this|that"
)

# "sk-learn-pipeline-for-churn" is a name.
_NOT_WORDS = r"(?!(?:[a-z]{1,15}\d?[_-]){1,12}(?:[a-z]{1,15}\d?|\d{1,4})(?![\w-]))"
_AUTHORIZATION = r"""authorization\\?["']? ?: ?\\?["']?"""
_ID_KEY = "".join(
    f"(?<!{kind}[ _-])" for kind in ("primary", "foreign", "partition", "sort", "cache", "public", "idempotency")
)

_RULES = (
    _rule(
        "private key",
        r"(?P<secret>-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,10}-----"
        r"(?s:.*?)(?:-----END [A-Z ]{0,40}-----|\Z))",
    ),
    _rule("://", r"://[^\s/:@]{0,200}:(?P<secret>[^\s/]{1,300})@(?=[\w\[])"),
    _rule("://", r"://[\w.-]{0,200}:(?!\d{1,5}/)(?P<secret>[^\s@]{1,300})@(?=[\w\[])"),
    _rule("://", r"://(?P<secret>[\w-]{20,300})@(?=[\w\[])"),
    _rule(
        "key=|sig=|signature=", r"(?i)[?&](?:key|sig|(?:x-amz-)?signature)=(?P<secret>[\w%+/=-]{12,})", certain=False
    ),
    _rule("hooks.slack.com", r"hooks\.slack\.com/services/(?P<secret>[\w/]{20,})"),
    _rule("/api/webhooks/", r"/api/webhooks/\d+/(?P<secret>[\w-]{20,})"),
    _prefixed(
        "sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ xoxa- xoxb- xoxc- xoxe- "
        "xoxe. xoxp- xoxr- xoxs- xapp- xai- pypi-Ag tskey- AGE-SECRET-KEY- GOCSPX- ya29. nvapi- tvly- pcsk_ lsv2_ "
        "figd_ dckr_pat_ dckr_oat_ sb_secret_ glsa_ PMAK- xkeysib- sq0atp- sq0csp- pscale_tkn_ pscale_pw_ HRKU- CFPAT-",
        rf"{_NOT_WORDS}[\w-]{{16,}}",
    ),
    _prefixed("glpat- glrt- gldt- glptt- gloas-", r"[\w-]{16,}(?:\.\w\w\.\w{9})?"),
    # These also begin names in code, so what follows has to be one long run.
    _prefixed(
        "sk_ hf_ npm_ gsk_ r8_ sbp_ ntn_ pplx- csk- lin_api_ apify_api_ rubygems_ dop_v1_ doo_v1_ dor_v1_ shpat_ "
        "shpss_ shpca_ dp.pt. dp.ct. dp.sa.",
        r"[A-Za-z\d]{28,}",
    ),
    _prefixed("AIza hvs. 1//0", r"[\w-]{30,}"),
    # The last is "-----BEGIN " in base64, as a kubeconfig holds its keys.
    _prefixed("ATATT3 ABSK ops_eyJ glc_eyJ sntrys_ sntryu_ fm2_ LS0tLS1CRUdJTi", r"[\w+/=-]{60,}"),
    _token("dapi", r"dapi[a-f\d]{32}\b"),
    _token("secret_", r"secret_[A-Za-z\d]{43}\b"),
    _rule("pat", r"(?P<secret>pat\w{14}\.[a-f\d]{64})\b"),
    _token(".atlasv1.", r"\w{14}\.atlasv1\.[\w=-]{60,}"),
    _token("q~", r"[\w~.]{3}\dQ~[\w~.-]{31,34}"),
    # An AWS secret has no prefix, and is known by the key id before it.
    _rule("akia|asia", r"(?a)A[KS]IA[0-9A-Z]{16}\W{1,8}(?P<secret>[A-Za-z\d+/]{40})(?![\w+/])"),
    _token("akia|asia", r"A[KS]IA[0-9A-Z]{16}\b"),
    _token("sg.", r"SG\.[\w-]{16,}\.[\w-]{16,}"),
    # A signed JWT has three parts, and an encrypted one five.
    _token("eyj", r"eyJ[\w-]{8,}\.(?:[\w-]*(?:\.[\w-]{8,}){3}|[\w-]{8,}\.[\w-]*)"),
    # A Discord bot's token. It has no telling word, so the pattern opens with letters that are quick to look for.
    _rule(".", r"(?a)(?P<secret>[MNO](?<![\w-].)[\w-]{23,27}\.[\w-]{6}\.(?=[\w-]{0,40}\d)[\w-]{27,40})(?![\w-])"),
    _rule(":aa", r"(?<!\d)(?P<secret>\d{8,10}:AA[\w-]{30,})"),
    _rule("private-lines:", r"Private-Lines: \d+\s+(?P<secret>[\w+/=]{20,}(?:\r?\n[\w+/=]+(?=\r?\n|$))*)"),
    _rule("authorization", rf"(?i){_AUTHORIZATION}[a-z]+ (?P<secret>[\w.~+/=-]{{8,}})"),
    _rule("authorization", rf"(?i){_AUTHORIZATION}(?P<secret>[\w.~+/=-]{{20,}})", certain=False),
    _rule("bearer", r"(?i)\bbearer (?P<secret>[\w.~+/=-]{12,})", certain=False),
    _rule("cookie:", r"""(?i)\bcookie: (?P<secret>[\w-]{1,80}=[^\n"']{8,})"""),
    _rule("curl", r"""\s(?:-u|--user)[ =]["']?[^\s:]{1,100}:(?P<secret>[^\s"']{3,})"""),
    _rule("mysql|mariadb", r"""\b(?:mysql\w{0,5}|mariadb) [^\n]{0,200}?(?<= )-p["']?(?P<secret>[^\s"']+)"""),
    _rule("sshpass", r"""\bsshpass -p ?["']?(?P<secret>[^\s"']+)"""),
    _rule("redis-cli|login ", rf"\b(?:redis-cli(?: [^\n]{{0,200}}?)? -a|login(?: [^\n]{{0,200}}?)? -p) {_MIXED}"),
    _rule("identified by|with password", rf"(?i:identified by|with password) {_QUOTED}"),
    _rule("--", rf"--[\w-]{{0,20}}(?:password|token|secret|api-key) (?!-)[\"']?{_BARE}", certain=False),
    _rule(_NAME_HINTS, rf"(?i:{_PASSWORD}|{_KEY})(?:{_ASSIGNED}|{_SPOKEN}){_QUOTED}"),
    _rule(_NAME_HINTS, rf"(?:(?i:{_PASSWORD})|(?:SECRET|TOKEN|{_NOT_A_DATABASE_KEY}_KEY)(?:_BASE)?)={_BARE}"),
    _rule("passw|passphrase", rf"(?im:password|passwd|passphrase): {_BARE}(?=[ \t]*(?:\r?\n|$))"),
    _rule(_NAME_HINTS, rf"(?i:{_PASSWORD}|{_KEY})(?:{_ASSIGNED}|{_SPOKEN}){_BARE}", certain=False),
    _rule("password", rf"(?i:password) {_BARE}", certain=False),
    _rule("password is ", rf"(?im)password is (?!(?:{_SAID_OF_A_PASSWORD})\b)(?P<secret>[a-z]{{4,40}})(?=[.,!]|$)"),
    # `API_KEY_2=`, `STRIPE_KEY: `, `env["TOKEN"] = `, `<password>`, `setPassword(`, a table's cell, "use token ...".
    _rule(
        'passw|secret|token|key|pw|"auth"|recovery code|backup code',
        rf"(?:(?i:{_PASSWORD}|{_KEY}|(?<![a-z])pwd?|(?<=\")auth|(?:recovery|backup) code)|{_NOT_A_DATABASE_KEY}_KEY)"
        r"(?:_(?!(?i:file|path|url|id|name|type|model))[A-Za-z\d]{1,20}){0,2}"
        rf"""(?:["']?\]?[ \t]{{0,8}}[:=]\s{{0,12}}|>|\((?=["'])| [|-] | is | ){_MIXED}""",
        certain=False,
    ),
    # A bare "key" may be anything, so its value has to be one long run of letters and digits.
    _rule(
        "key: |key is |key was |key for |key's ",
        rf"""(?i:\b{_ID_KEY}key)(?:: |{_SPOKEN})["'`]?"""
        r"(?=[A-Za-z]{0,60}\d)(?P<secret>[A-Za-z\d]{24,200})(?![\w/-])",
    ),
    _rule(
        "seed phrase|recovery phrase|mnemonic",
        r"(?i:seed phrase|recovery phrase|mnemonic)(?: is:? |: ?|=)[\"']?"
        r"(?P<secret>(?:(?!(?:the|and|for|with|was)\b)[a-z]{3,8}\b ?){11,23}[a-z]{3,8})\b",
    ),
    _rule(_OTHER_LANGUAGES, rf"(?i:{_OTHER_LANGUAGES})(?: ?[:=：是は] ?| (?:ist|lautet|es|est|é|is) ){_MIXED}"),
    _rule("card", r"(?i)\bcard\b[^\n\d]{0,30}(?P<secret>[2-6]\d{3}(?:[ -]?\d){11,12})\b"),
    _rule(
        "pin for|pin to|pin was|pin:|pin is|pin code|pin number|passcode",
        rf"(?i:\bpin(?: code| number)?|passcode)(?:: ?|{_SPOKEN})(?P<secret>\d{{4,8}})\b",
    ),
)

_STANDS_FOR_A_SECRET = re.compile(r"\[REDACTED|\$[{(]|\$[A-Z_]+$|\{\{|<[\w -]+>$|\*+$|(?:str|string|None|null)\W*$")
_CODE_OR_PATH = re.compile(r"[A-Za-z_.]+[(\[]|[A-Za-z_]+(?:\.[A-Za-z_]+)+$|[A-Z_]+$|[~.]?/|https?://|\[\[")
_NOT_A_WORD = re.compile(r"\d|[!@#$%^&*+_]\w|[a-z][A-Z].*[a-z][A-Z]|\w-\w+-\w+-\w")


def redact(text: str) -> str:
    """Return the text with each secret replaced by `[REDACTED]`."""
    return _redact(text, [])


class Redactor:
    """Redacts a conversation: a value once seen as a secret is also removed where it stands alone."""

    def __init__(self) -> None:
        self._known: dict[str, None] = {}

    def learn(self, text: str) -> str:
        """Return `redact(text)`, and remember the secrets that it removed."""
        found: list[str] = []
        text = _redact(text, found)
        for secret in found:
            # A password such as "postgres" is also an ordinary word, which has to survive elsewhere.
            if len(secret) <= 200 and _looks_secret(secret):
                self._known[secret] = None
        while len(self._known) > _REMEMBERED_SECRETS:
            del self._known[next(iter(self._known))]
        return text

    def scrub(self, text: str) -> str:
        """Remove the remembered secrets from the text."""
        for secret in self._known:
            text = text.replace(secret, REDACTED)
        return text


def _redact(text: str, found: list[str]) -> str:
    lowered = text.lower()
    for rule in _RULES:
        if any(hint in lowered for hint in rule.hints):
            text = _apply(rule, text, found)
    return text


def _apply(rule: _Rule, text: str, found: list[str]) -> str:
    def replace(match: re.Match[str]) -> str:
        secret = match["secret"]
        if _STANDS_FOR_A_SECRET.match(secret) or not (rule.certain or _looks_secret(secret)):
            return match[0]
        found.append(secret)
        start, end = match.span("secret")
        return text[match.start() : start] + REDACTED + text[end : match.end()]

    return rule.pattern.sub(replace, text)


def _looks_secret(value: str) -> bool:
    return len(value) >= 6 and not _CODE_OR_PATH.match(value) and bool(_NOT_A_WORD.search(value))
