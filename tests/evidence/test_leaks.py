"""Made-up secrets in every place that they really come from."""

import base64
import json
import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import steps
from wicked_testing.evidence.secrets import Secrets

SINK = """
import json, os
from wicked_testing.api import hookimpl
@hookimpl
def wicked_sink_present(root):
    return True
@hookimpl
def wicked_deliver(event, root, history):
    print(repr(event), file=open(os.path.expanduser("~/events"), "a"))
"""
MARK = "zq7Xv"  # In every secret, so that any part of one is found.


def secret(label, length=0):
    return f"{MARK}{label}{MARK}9".ljust(length, "A")


def private_key(kind="RSA "):
    body = "\n".join(secret(f"line{n}", 64) for n in range(25))
    return f"-----BEGIN {kind}PRIVATE KEY-----\n{body}\n-----END {kind}PRIVATE KEY-----\n"


# The prefixes are put together here, so that no scanner takes this file for a leak.
SHAPES = [
    "gh" + "p_" + secret("a", 36),
    "github_" + "pat_" + secret("b", 82),
    "gl" + "pat-" + secret("c", 20),
    "AI" + "za" + secret("d", 35),
    "xo" + "xb-" + secret("e", 40),
    "sk" + "-proj-" + secret("f", 48),
    "sk" + "_live_" + secret("g", 24),
    "np" + "m_" + secret("h", 36),
    "ey" + "JhbGciOiJIUzI1NiJ9.ey" + f"J{secret('i')}.{secret('j')}",
]
PRINTED = [
    *SHAPES,
    f"> Authorization: Bearer {secret('k')}",
    f'{{"authorization": "Basic {secret("l")}=="}}',
    f"{{'Proxy-Authorization': '{secret('m')}'}}",
    f"< Set-Cookie: sid={secret('n')}; Path=/; HttpOnly",
    f"Cookie: theme=dark; session={secret('o')}",
    f"X-Api-Key: {secret('p')}",
    f"Server=db;Database=shop;User Id=sa;Password={secret('q')};",
    f"Driver={{SQL}};UID=sa;PWD={MARK}{MARK};",
    f"host=db user=app password={MARK}{MARK} dbname=shop",
    f"DefaultEndpointsProtocol=https;AccountName=a;AccountKey={secret('r', 60)}==;",
    f"could not reach amqp://app:{secret('s')}@broker.invalid/",
    f"redis://:{MARK}@p{MARK}@cache.invalid:6379",
    f"GET /orders?page=2&access_token={secret('t')} 200",
    f'{{"clientSecret": "{secret("u")}", "password": "{MARK} {MARK}"}}',
    f"+ AWS_SECRET_ACCESS_KEY={secret('v')}",
    f"app:{secret('w')}@tcp(db:3306)/app jdbc:oracle:thin:scott/{secret('x')}@//db:1521/XE",
    f"https://{secret('y', 32)}@ingest.example.test/42",
    f"  'set-cookie': [ 'connect.sid={secret('z')}; Path=/; HttpOnly' ],",
    f'http.Header{{"Cookie":[]string{{"sid={secret("Z")}"}}}}',
    private_key(),
    json.dumps({"private_key": private_key("")}),
]
COMMANDS = [
    ["true", f"postgres://app:{secret('A')}@db.invalid/shop"],
    ["true", "--password", f"{MARK}{MARK}"],
    ["true", f"--api-key={secret('B')}"],
    ["true", "-H", f"Authorization: token {secret('C')}"],
    ["true", "curl", "-u", f"me:{MARK}{MARK}"],
    ["true", "openssl", "-pass", f"pass:{MARK}{MARK}"],
    ["echo", "--password", f"{MARK} {MARK}"],
    ["true", "mysql", f"-p{MARK}{MARK}"],
    ["env", f"DB_PASSWORD={MARK} {MARK}", "false"],
    [f'export "API_TOKEN={secret("D")}"; echo $API_TOKEN; false'],
]


def leaks(project, said=()):
    """Each place with a secret: the store, every report, the events, the hook's message and what was printed."""
    places = {str(path): path.read_bytes() for path in project.store.rglob("*") if path.is_file()}
    for form in ("html", "junit", "ctrf", "markdown"):
        places[form] = project.cli("report", "--format", form, "--since", "1d").stdout.encode()
    places["hook"] = project.cli("gate", "--hook", stdin='{"stop_hook_active": false}').stdout.encode()
    places["events"] = project.read("../home/events").encode()
    assert places["hook"] and places["events"]
    places |= {f"said {n}": (done.stdout + done.stderr).encode() for n, done in enumerate(said)}
    return {
        place: data[max(at - 60, 0) : at + 60]
        for place, data in places.items()
        if (at := data.find(MARK.encode())) >= 0
    }


@pytest.fixture
def project(project):
    project.add_plugin("recording-sink", "sinks", {"recording": ""}, SINK)
    project.git("init", "-q")
    project.write(".gitignore", ".env*\nkeys/\n")
    project.cli("setup", "--commit-history")
    return project


def test_printed_secrets(project):
    for number, text in enumerate(PRINTED):
        project.write(f"../home/{number}", text + "\n")
    bodies = [(f'cat "$HOME/{n}"', '**Assert**: stdout CONTAINS "other"') for n in range(len(PRINTED))]
    project.write("scenarios/case.md", steps(f"cut -d' ' -f4 \"$HOME/{len(SHAPES)}\"", *bodies))
    assert leaks(project, [project.cli("prove"), project.cli("show")]) == {}


def test_secrets_on_a_command_line(project):
    said = [project.cli("capture", *name, "--", *command) for command in COMMANDS for name in ([], ["--name=api"])]
    assert "suites" not in project.config
    assert leaks(project, said) == {}
    assert "[masked]" not in project.json("gate")["command"]


def test_secrets_of_env_files_and_of_variables_that_do_not_last(project):
    project.write(".env", f'\ufeff# shop\r\nexport PAY_SECRET="{secret("a")}" # live\r\nAPP_ENV=development\r\n')
    project.write("api/.env.local", f"MAILER={secret('b', 32)}\nDATABASE_URL=mysql://a:{secret('c')}@db/x\n")
    project.write("keys/deploy", private_key("OPENSSH "))
    project.write("../home/vault", "".join(f"{secret(n)}\n" for n in "defg"))
    vault = 'sed -n {}p "$HOME/vault"'.format
    project.write(
        "scenarios/case.md",
        steps(
            (
                f"grep -oh '{MARK[:2]}[A-Za-z0-9]*' .env api/.env.local; echo development",
                "**Assert**: file:.env EXISTS",
            ),
            ("true", '**Assert**: file:.env EQUALS "x"\n\n**Assert**: file:keys/deploy CONTAINS "x"'),
            f"API_TOKEN=$({vault(1)}); echo $API_TOKEN; unset API_TOKEN",
            f"f() {{ local password=$({vault(2)}); echo $password; }}; f",
            f"{vault(3)} | {{ read -r db_secret; echo $db_secret; }}",
            f'echo "LATE_TOKEN=$({vault(4)})" > .env.test; {vault(4)}',
        ),
    )
    assert leaks(project, [project.cli("prove")]) == {}
    assert "development" in project.cli("show").stdout


@given(st.text("abc:", max_size=70), st.text("abcXYZ019+/?~>", min_size=12, max_size=90), st.text("abc", max_size=3))
def test_the_base64_of_a_secret_is_masked_wherever_it_starts(before, value, after):
    for encode in (base64.encodebytes, base64.urlsafe_b64encode):
        text = encode(f"{before}{value}{after}".encode()).decode()
        shown = Secrets({"API_TOKEN": value}).mask(text).replace("[masked]", "").replace("\n", "")
        assert len(shown) <= len(before + after) * 4 // 3 + 7


@given(st.data(), st.lists(st.sampled_from(PRINTED), min_size=1, max_size=4), st.integers(0, 40_000))
def test_a_stream_is_masked_as_its_whole_text_is(data, texts, gap):
    whole = ("." * gap + "\n").join(f"{text}\n" for text in ["", *texts, ""]).encode()
    size, secrets = data.draw(st.integers(100, 50_000)), Secrets()
    chunks = [whole[at : at + size] for at in range(0, len(whole), size)]
    masked = b"".join(secrets.mask_stream(chunks, secrets.note_output(chunks))).decode()
    assert (masked, MARK in masked) == (secrets.mask(whole.decode()), False)


@pytest.mark.parametrize(
    "text",
    [
        "12 passed, 1 skipped; bypass=enabled pass_rate=100.0 PASS: test_login_with_password_123",
        "    token = lexer.next_token(position=12)\n    password = request.form['password']",
        "connect(user=user, password=password, secret=settings.SECRET)",
        "token=<Keyword 'SELECT' at 0x7f12ab34cd56> tokens: 1234567890123",
        "Usage: tool --password TEXT --token-file /run/token1234567 --password option is required",
        "Authorization: required for this call. Set-Cookie: theme=dark; Path=/shop/basket",
        "postgres://postgres:postgres@localhost/test https://user:${PASSWORD}@host https://shop.example:8080/a@b",
        "cache_key=orders_2026_01_15 primary_key=customer_id_12345 key=abcdef1234567890",
        "commit 4f1e2a9c0b7d3e5f6a8b9c0d1e2f3a4b5c6d7e8f run 658dc623-56f1-4129-bfe8-19ad875d67f8",
        "task-runner-for-nightly-builds-2 disk-usage-percentage-of-volume-01 PWD=/home/dev/shop1",
    ],
)
def test_ordinary_text_stays_readable(text):
    assert Secrets({"POSTGRES_PASSWORD": "postgres", "SECRETS_BACKEND": "customer"}).mask(text) == text


def test_masking_changes_no_name(project):
    project.env["DB_PASSWORD"] = "migrations"
    run = project.run(steps("echo migrations").replace("check", "migrations"), name="migrations")
    assert (run["scenario"], run["steps"][0]["name"], project.objections()) == ("migrations", "migrations", [])


def test_exists_keeps_a_size_and_a_hash_and_a_copy_is_no_more_readable(project):
    project.write("app.bin", "abc")
    project.write("shot.png", "image")
    project.write("own.txt", "only mine").chmod(0o600)
    checks = ["app.bin EXISTS", "app.bin NOT_EMPTY", "shot.png EXISTS", 'own.txt CONTAINS "only"']
    run = project.run(steps(("true", "\n\n".join(f"**Assert**: file:{check}" for check in checks))))
    kept = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (project.root / run["evidence_path"]).glob("*/*")}
    assert (sorted(kept), kept["step-1.own.txt"]) == (["step-1.own.txt", "step-1.shot.png"], 0o600)
    assert "3 bytes, sha256 ba7816bf8f01cfea" in project.json("show")["steps"][0]["checks"][1]["found"]
    assert 'step-1.own.txt":' not in project.cli("report", "--format", "html").stdout


def test_a_short_password_and_a_secret_in_hex(project):
    project.env |= {"DB_PASSWORD": "k9Zq2x", "API_TOKEN": secret("hex"), "AUTH_TOKEN": "shared"}
    script = 'echo "$DB_PASSWORD $AUTH_TOKEN"; printf %s "$API_TOKEN" | od -An -tx1 | tr -d " \\n"'
    (run,) = project.json("capture", "--init", "--", script)["runs"]
    assert project.read(f"{run['evidence_path']}/artifacts/step-1.stdout.txt") == "[masked] shared\n[masked]"
