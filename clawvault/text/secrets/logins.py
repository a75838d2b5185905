"""Find passwords that only their place gives away: in an address, a header, a command or a call that logs in."""

import re
from collections.abc import Iterator

from clawvault.text.secrets.hints import Hinted
from clawvault.text.secrets.values import LITERAL, Grade, Span, grade, value_at
from clawvault.text.secrets.words import repeats_a_name

_REST = r"(?:[^\n|;&]|\\\r?\n){0,300}?(?<=\s)"
_USER = r"""["']?[^\s:"']{0,100}"""


def _command(programs: str, flag: str, least: Grade = Grade.PLAIN) -> tuple[str, str, Grade]:
    return programs, rf"\b(?:{programs})(?:\w{{0,7}}|\.exe) {_REST}(?:{flag})(?![\s-])", least


# The hints, what comes just before the value, and the least that the value must look like.
_LEADS = Hinted(
    _command("curl", rf"(?:-[A-Za-z]{{0,5}}[uU] ?|--(?:proxy-)?user[ =]){_USER}:(?![\"'])"),
    _command("curl", r"""(?:-u|--user) ["']?(?=[\w-]{16,200}:["']?(?:\s|$))""", Grade.RANDOM),
    _command("http|xh", rf"(?:-a|--auth) {_USER}:"),
    _command("mysql|mariadb|7z", "-p"),
    _command("rar|unrar", "-h?p"),
    _command("sshpass", r"(?<=sshpass )-p ?"),
    _command("sqlcmd|bcp|osql|isql|mosquitto_|ipmitool|zip|unzip", "-P ?"),
    _command("mongo|security", "-p ?"),
    _command("redis-cli|valkey-cli", "-a "),
    _command("ldap", "-w ?"),
    _command("snmp", "-[cAX] "),
    _command("ssh-keygen", "-[NP] "),
    _command("smbclient|rpcclient", r"-U ?[^\s%]{1,100}%"),
    _command("xfreerdp|cmdkey", "/p(?:ass)?:"),
    _command("openssl", "-k "),
    (" pass:", r"-[\w-]{0,12}pass\w{0,4} pass:", Grade.PLAIN),
    ("cpin", r"\+CPIN=", Grade.PLAIN),
    _command("lftp", r"-u [\w.@-]{1,100},"),
    _command("secret", r"--secret-string[ =]|--from-literal[ =][\w.-]{1,80}=|(?:-b|--body) "),
    _command("useradd|usermod|plink|pscp|putty|psexec|evil-winrm|ncftp", "-pw? "),
    _command("login", "-p ", Grade.MIXED),
    ("htpasswd", r"\bhtpasswd -\w{0,4}b\w{0,4} (?:\S{1,200} ){1,2}(?=\S{1,200}[ \t]*(?:\n|$))", Grade.PLAIN),
    ("rabbitmqctl", r"\brabbitmqctl (?:add_user|change_password) \S{1,100} ", Grade.PLAIN),
    ("net use", r"\bnet (?:user \S{1,100}|use (?:\S{1,200} ){1,3}?/user:\S{1,100}) (?!/)", Grade.MIXED),
    (
        "sqlplus|jdbc:oracle|impdp|expdp|connect ",
        r"(?:(?:sqlplus|impdp|expdp|CONNECT) (?:-\w )?|jdbc:oracle:\w{1,8}:)\w{1,60}/",
        Grade.PLAIN,
    ),
    ("securestring", r"""(?i)ConvertTo-SecureString (?:-String )?(?=["'])""", Grade.PLAIN),
    ("identified ", r"""(?i)\bidentified (?:with \w{1,40} )?by (?=["'])""", Grade.PLAIN),
    ("identified by", r"\bIDENTIFIED BY ", Grade.PLAIN),
    ("password", r"""(?:PASSWORD (?:FOR \S{1,100} = )?|(?i:with password ))(?=')""", Grade.PLAIN),
    ("snmp-server", r"snmp-server community ", Grade.PLAIN),
    ("isakmp|enable ", r"(?m)(?:isakmp key|^enable (?:secret|password)(?= \d ))(?: \d)? ", Grade.PLAIN),
    # A network device's configuration puts the kind of encoding before the value.
    ("secret |password |key ", r"\b(?:secret|password|key) [05789] (?=\S{1,200}[ \t\r]*(?:\n|$))", Grade.MIXED),
    # A command that ends in an address, a user and a password.
    ("://", r"(?m)^[a-z][\w -]{1,60} \w{2,8}://\S{1,200} [\w.@-]{2,60} (?=[^\s-]\S{5,200}[ \t\r]*$)", Grade.MIXED),
    # Any program that is given a user and then `-p`.
    ("-u |--user", rf"\s(?:-[uU]|--user(?:name)?) \S{{1,100}} {_REST}-[pP] ?(?![\s-])", Grade.MIXED),
    ("-u |--user", r"(?<!mysql)\s(?:-[uU]|--user(?:name)?) [\w.@-]{1,100} -[pP] ?(?=[\"']?[A-Za-z])", Grade.PLAIN),
    (
        "root\"|sa\"|postgres\"|root'|sa'|postgres'",
        r"""(["'])(?:root|sa|postgres)\1, ?(?=\1[^\s"']{4,100}\1(?:\)|, ?(?:\{|\1\w+\1\))))""",
        Grade.PLAIN,
    ),
    ("echo|printf", r"\b(?:echo|printf) (?:-n )?(?=\S{1,300} ?> ?\S{0,80}(?:pass|secret|token|[._]key))", Grade.MIXED),
    ("chpasswd", r"""\becho (?:-n )?["']?\w{1,40}:(?=[^\n|]{1,200}\| ?(?:sudo )?chpasswd)""", Grade.PLAIN),
    (
        "sudo -s|stdin|with-token",
        r"\b(?:echo|printf) (?:-n )?(?=[^\n|]{1,300}\| ?(?:sudo -S|[^\n|]{0,200}(?:(?:password-|passwd --)stdin"
        r"|--with-token)))",
        Grade.PLAIN,
    ),
    (
        "jwt.|hmac",
        r"(?i)(?:jwt\.(?:sign|verify|encode|decode)|createHmac)\([^\n]{1,200}?, ?(?=[\"'])(?!.[hre]s\d)",
        Grade.MIXED,
    ),
    (
        "authorization",
        r"""(?i)authorization\\?["']?\]? ?[:,=] ?\\?["']?(?:(?:basic|bearer|token|digest|bot|apikey|key|ssws) )?""",
        Grade.MIXED,
    ),
    (
        "authorization",
        r"""(?i)authorization\W{1,8}basic (?=[A-Za-z\d+/]{8})(?![a-z]+\b(?-i:(?<=[a-z]{7})))""",
        Grade.PLAIN,
    ),
    ("?|&", r"(?i)[?&](?:sig|(?:x-amz-)?signature|appid|code|sid|sessionid)=", Grade.RANDOM),
)
_PLACES = Hinted(
    ("://", r"://[^\s/:@]{0,200}:(?P<secret>[^\s/]{1,300})@(?=[\w\[])"),
    ("://", r"://[\w.-]{0,200}:(?!\d{1,5}/)(?P<secret>[^\s@]{1,300})@(?=[\w\[])"),
    ("://", r"://(?P<secret>[\w-]{20,300})@(?=[\w\[])"),
    ("@tcp(|@unix(|@/|@(", r"(?<=\w):(?P<secret>[^\s:/]{1,200})@(?:(?:tcp|unix)?\(|/\w)"),
    ("curl", rf"""\bcurl {_REST}(?:-u|--user) ?(["'])[^\s:"']{{1,100}}:(?P<secret>[^\n"']{{1,200}})\1"""),
    # ODBC quotes with braces. A variable's name in them belongs to a format string.
    ("={", r"(?i); ?(?:pwd|password)=\{(?![a-z_.]+\d?[}\[(])(?P<secret>(?:[^}\n]|\}\}){4,200})\}"),
    ("wifi:", r"WIFI:[^\n]{0,100}?;P:(?P<secret>[^;\n]{1,100});"),
    ("%3d", r"(?i)(?:password|passwd|pwd|secret|token|key)%3D(?P<secret>(?:(?!%26)[\w%.~!*-]){4,256})"),
    (":5432:", r"(?m):5432:[\w*-]{1,60}:[\w*-]{1,60}:(?P<secret>\S{1,200})$"),
    ("cookie", r"""(?i)\bcookie\\?["']?: ?\\?["']?(?P<secret>[\w.-]{1,80}=[^\n"'`\\]{8,4000})"""),
    ("curl", rf"""\bcurl {_REST}(?:-b ?|--cookie[ =])["'](?P<secret>[\w.-]{{1,80}}=[^\n"']{{4,4000}})"""),
    ("curl", rf"""\bcurl {_REST}(?:-b ?|--cookie[ =])(?P<secret>[\w.-]{{1,80}}=\S{{4,4000}})"""),
)
_LOGIN_CALL = re.compile(
    r"(?:(?P<sure>(?:log_?in|sign_?in|auth(?!or)|credential|smtp|imap|password)[a-z_]{0,16}|pdo|mysqli|getconnection"
    r"|_connect|wifi\.begin"
    r"|authenticator)"
    r"|connect(?:ion)?|client|bind|ftp|ssh)(?: ?[=:] ?)?[(\[]"
)
_USER_VARIABLE = re.compile(r"[\w.]{0,40}(?i:user|mail|sender|name|account)\w{0,20}, ?")
_PASSPHRASE = re.compile(r"[a-z]{4,12}(?: [a-z]{4,12}){2,7}")
_ACCOUNT = re.compile(r"root|admin|sa|postgres|[\w.+-]+@[\w.-]+")


def find(text: str, lowered: str) -> Iterator[Span]:
    for _, lead, least in _LEADS.for_text(lowered):
        yield from _after(re.finditer(lead, text), least)
    for _, pattern in _PLACES.for_text(lowered):
        yield from (match.span("secret") for match in re.finditer(pattern, text) if _is_filled_in(match["secret"]))
    for call in _LOGIN_CALL.finditer(lowered):
        yield from _password_argument(text, call.end(), is_login=bool(call["sure"]))


def _is_filled_in(secret: str) -> bool:
    return not re.match(r"\$[{(A-Z_]|[{<]|%[s(]|\[REDACTED|[*.x]+$|(?i:password|pass|token)$", secret)


def _after(leads: Iterator[re.Match[str]], least: Grade) -> Iterator[Span]:
    for lead in leads:
        text = lead.string
        if found := value_at(text, lead.end()):
            (start, end), quoted = found
            if lead[0].endswith("/") and "@" in text[start:end]:  # Oracle's user/password@host.
                end = text.rindex("@", start, end)
            if grade(text[start:end], quoted=quoted) >= least:
                yield start, end


def _password_argument(text: str, start: int, *, is_login: bool) -> Iterator[Span]:
    """Find the password in `connect(host, "user", "password")`: the literal that follows the user's."""
    line = text[start : start + 300].partition("\n")[0]
    before = None
    for literal in LITERAL.finditer(line):
        between, value = line[before.end() if before else 0 : literal.start()], literal["value"]
        if ")" in between or "]" in between:
            return
        if before:
            user = before["value"] or ""
            is_next = between.strip() in (",", ", Some(")
            follows_a_user = _ACCOUNT.fullmatch(user) or (is_login and user.isalnum() and user != "localhost")
        else:
            is_next = is_login and bool(_USER_VARIABLE.fullmatch(between))
            follows_a_user = is_next
        is_prose = " " in (value or "") and not (is_login and _PASSPHRASE.fullmatch(value))
        may_be_plain = follows_a_user and value and not repeats_a_name(value) and not is_prose
        least = Grade.PLAIN if may_be_plain else Grade.MIXED
        if is_next and value and "@tcp(" not in value and grade(value, quoted=True) >= least:
            yield start + literal.start("value"), start + literal.end("value")
            return
        before = literal
