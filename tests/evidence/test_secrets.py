from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from support import steps
from wicked_testing.evidence.secrets import Secrets

# Every secret here is made of this, so that any part of one that leaks is found.
MARK = "zq7"


def run_without_leaks(project, text):
    """Runs it for a program and for a person, and searches all that is printed or stored."""
    run = project.run(text)
    done = project.cli("run", "scenarios/case.md")
    places = {str(path): path.read_bytes() for path in project.store.rglob("*") if path.is_file()}
    places |= {
        "json": repr(run).encode(),
        "text": (done.stdout + done.stderr).encode(),
        "names": repr([*places]).encode(),
    }
    for place, data in places.items():
        at = data.find(MARK.encode() * 2)
        assert at < 0, (place, data[max(at - 80, 0) : at + 80])
    assert project.json("verify", "--all", exit_code=0)["runs"]
    return run


def secret(label):
    return f"{MARK * 3}{label}{MARK * 3}"


def test_secrets_of_every_origin_are_masked(project):
    project.env |= {
        "API_TOKEN": secret("env"),
        "SIGNING_KEY": f"{secret('first')}\n{secret('second')}\n",
        "DATABASE_URL": f"postgres://app:{secret('url')}@localhost/app",
        "DB_PASSWORD": secret("'\"$\\é"),
        "TABBED_TOKEN": secret("é\t'\x01"),
        "COLOUR": "ultramarine",
        "SHORT_TOKEN": "enabled",
    }
    project.write("vault", "\n".join(map(secret, "abcd")) + "\n")
    run = run_without_leaks(
        project,
        steps(
            'echo "$API_TOKEN $COLOUR $SHORT_TOKEN"',
            'echo "$SIGNING_KEY" | tail -n 2 >&2; echo "$DATABASE_URL $FRONT_SECRET"; false',
            f"export WRITTEN_TOKEN={secret('code')}; echo $WRITTEN_TOKEN",
            "sed -n 1p vault",
            "export LATE_TOKEN=$(sed -n 1p vault)",
            "(export BRIEF_TOKEN=$(sed -n 2p vault); echo $BRIEF_TOKEN)",
            "export GONE_TOKEN=$(sed -n 3p vault); echo $GONE_TOKEN; unset GONE_TOKEN",
            "set -a; LAST_TOKEN=$(sed -n 4p vault); echo $LAST_TOKEN; exec true",
            'set -x; : "$DB_PASSWORD"; set +x; export -p; printf "%q\\n" "$DB_PASSWORD"',
            'LC_ALL=C printf "%q\\n" "$DB_PASSWORD"; printf "%q\\n" "$TABBED_TOKEN"',
            "python3 -c 'import json, os; print(os.environ, json.dumps(dict(os.environ), ensure_ascii=False))'",
            ("echo $API_TOKEN >config", '**Assert**: file:config CONTAINS "other"'),
            "(sleep 0.2; echo $API_TOKEN; touch said) &",
            frontmatter=f"env: {{FRONT_SECRET: {secret('front')}}}",
            cleanup="until [ -e said ]; do sleep 0.02; done; rm said; echo $API_TOKEN; false",
        ),
    )
    artifacts = project.root / run["evidence_path"] / "artifacts"
    assert (artifacts / "step-1.stdout.txt").read_text() == "[masked] ultramarine enabled\n"
    assert [path.read_text() for path in artifacts.glob("*config")] == ["[masked]\n"]


def test_an_excerpt_that_cuts_a_secret_shows_no_part_of_it(project):
    project.env["API_TOKEN"] = MARK * 14
    project.write("baseline", "other\n")
    checks = [
        'CONTAINS "other"',
        'EQUALS "other"',
        'NOT_CONTAINS "-"',
        'MATCHES "^other"',
        "EQUIVALENT_TO_BASELINE baseline",
    ]
    below = "\n\n".join(f"**Assert**: stdout {check}" for check in checks)
    floods = [f"printf %{pad}s; for n in $(seq 99); do printf -- -$API_TOKEN; done" for pad in (1, 12, 23, 34)]
    run = run_without_leaks(project, steps(*((flood, below) for flood in floods), f"{floods[0]} >&2; false"))
    assert {step["status"] for step in run["steps"]} == {"FAIL"}


def test_checks_see_the_unmasked_text(project):
    value = project.env["API_TOKEN"] = secret("x")
    cases = {
        f'EQUALS "{value}"': "PASS",
        f'NOT_CONTAINS "{value}"': "FAIL",
        'CONTAINS "[masked]"': "FAIL",
        'MATCHES "^(zq7){3}x"': "PASS",
    }
    run = run_without_leaks(project, steps(*(("echo $API_TOKEN", f"**Assert**: stdout {check}") for check in cases)))
    assert [step["status"] for step in run["steps"]] == list(cases.values())


@given(st.data(), st.lists(st.text("abé", min_size=8, max_size=14), min_size=1, max_size=3))
def test_chunk_boundaries_make_no_difference(data, values):
    secrets = Secrets({f"TOKEN_{number}": value for number, value in enumerate(values)})
    text = "".join(data.draw(st.lists(st.sampled_from(values) | st.text("abé \n", max_size=9), min_size=1)))
    whole = text.encode()
    cuts = sorted(data.draw(st.lists(st.integers(0, len(whole)))))
    masked = b"".join(secrets.mask_stream(whole[a:b] for a, b in pairwise([0, *cuts, len(whole)]))).decode()
    assert masked == secrets.mask(text)
    assert not any(value in masked for value in values)
