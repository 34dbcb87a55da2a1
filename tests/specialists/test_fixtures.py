import json

import pytest

from wicked_testing import api


def assess(project, files, **options):
    for name, content in files.items():
        project.write(f"tests/fixtures/{name}", content)
    return api.assess("test-data-manager", root=project.root, options=options)


def found(result):
    return [(f.rule, f.file.removeprefix("tests/fixtures/"), f.line) for f in result.findings]


@pytest.mark.parametrize(
    ("users", "line"),
    [
        ("id,name\n1,a\n2,b\n2,c\n", 4),
        ('\ufeffID;Name\r\n1;"a,b"\r\n\r\n2;b\r\n2.0;c\r\n', 5),
        ("Users,\nid,name\n1,a\n2,b\n2,c\n", 5),
    ],
)
def test_duplicate_keys_and_dangling_references(project, users, line):
    orders = '{"id": 1, "userId": 1}\n\n{"id": 2, "userId": 9}\n{"id": 3, "userId": null}\n'
    result = assess(project, {"Users.CSV": users, "orders.jsonl": orders})
    assert found(result) == [("duplicate-key", "Users.CSV", line), ("dangling-reference", "orders.jsonl", 3)]
    assert (result.verdict, result.measures["references"]) == ("FAIL", 2)


def test_each_set_of_fixtures_has_its_own_tables(project):
    files = {"a/users.json": '[{"id": 1}]', "b/users.json": '[{"id": 2}]', "b/posts.csv": "id,user_id\n1,2\n2,1\n"}
    assert found(assess(project, files)) == [("dangling-reference", "b/posts.csv", 3)]


def test_options_name_what_cannot_be_guessed(project):
    files = {"db.json": '{"users": [{"login": "a"}, {"login": "a"}],\n"posts": [{"author": "b"}]}'}
    assert assess(project, files).verdict == "PASS"
    result = assess(project, files, keys="users.login", references="posts.author=users")
    assert found(result) == [("duplicate-key", "db.json", 1), ("dangling-reference", "db.json", 2)]
    assert assess(project, files, keys="users.logon").verdict == "INCONCLUSIVE"


@pytest.mark.parametrize(
    ("field", "value", "kind"),
    [
        ("note", "write to someone@notexample.com.", "email"),
        ("note", "a@mail.example.com b@shop.test logo@2x.png", None),
        ("note", "4999 9999 9999 9996", "card"),
        ("note", "4999 9999 9999 9995", None),
        ("note", "4242-4242-4242-4242", None),
        ("created", 1700000000004, None),
        ("note", "899-99-9999", "ssn"),
        ("SSN", "899999999", "ssn"),
        ("note", "000-12-3456", None),
        ("note", "DE36 0000 0000 0000 0000 00 paid", "iban"),
        ("note", "DE37 0000 0000 0000 0000 00", None),
        ("note", "call +49 30 0000001", "phone"),
        ("homePhone", "030 0000001", "phone"),
        ("phone", "+1 (202) 555-0142", None),
        ("at", "2024-01-02T03:04:05+01:00", None),
    ],
)
def test_personal_data(project, field, value, kind):
    result = assess(project, {"rows.json": json.dumps([{field: value}])})
    assert (result.verdict, found(result)) == (("FAIL", [(kind, "rows.json", 1)]) if kind else ("PASS", []))


def test_the_value_is_neither_shown_nor_kept(project):
    project.write("data/users.csv", "id,name\nsomeone@notexample.com,a\nsomeone@notexample.com,b\n")
    done = project.cli("assess", "test-data-manager", "data/users.csv", "--init")
    assert "data/users.csv:3" in done.stdout
    kept = b"".join(path.read_bytes() for path in project.store.rglob("*") if path.is_file())
    assert b"someone" not in kept + done.stdout.encode()


@pytest.mark.parametrize(
    ("name", "content"), [("x.json", "[{"), ("x.yaml", "a: b"), ("x.csv", b"id\n\xe9\n"), ("x.csv", 'a,b\n"1,2\n')]
)
def test_what_cannot_be_read_is_never_clean(project, name, content):
    assert assess(project, {name: content}).verdict == "INCONCLUSIVE"
    result = assess(project, {"users.csv": "id\n1\n"})
    assert result.verdict == "PARTIAL"
    assert name in result.gaps[0]


def test_a_header_alone_proves_nothing(project):
    assert assess(project, {"users.csv": "id,name\n"}).verdict == "INCONCLUSIVE"


def test_it_says_which_columns_it_did_not_follow(project):
    project.write("seeds/users.csv", "id\n1\n")
    project.write("seeds/orders.csv", "id,user_id,buyer,coupon_id\n1,1,1,5\n")
    project.write("seeds/people.csv", "Ada Example,London\nBo Example,Paris\n")
    project.write("seeds/settings.json", '{"theme": "dark"}')
    shown = project.cli("assess", "test-data", "--init").stdout
    assert "references: orders.coupon_id, orders.buyer, 2 in seeds/people.csv." in shown
    assert "not looked for in: seeds/people.csv, seeds/settings.json." in shown
    assert "orders.buyer" not in project.cli("assess", "test-data", "--set", "references=orders.buyer=users").stdout


@pytest.mark.parametrize(
    "header",
    [
        "Who,,Body\nid,name,weight",
        "Who,Who,Body\nid,name,weight",
        "Key,Person,Body\nID,Name,Weight",
        ",Person,Body\nid,name,weight",
        "Who,Body\nid,name,weight",
        "Who,Sales,Costs\nid,2023,2024",
        "id,,\n,name,weight",
        "id,Person,\n,name,weight",
        "User,,Team\nid,name,id",
        "id,name,weight\n,,kg",
        "id,name,weight\nint64,text,kg",
        "Who,,Body\nid,name,weight\n-,-,(kg)",
        "Exported,2024-01-02\nWho,,Body\nid,name,weight",
    ],
)
def test_a_header_of_several_rows(project, header):
    result = assess(project, {"users.csv": f"{header}\n1,a,70\n2,b,70\n"})
    assert (result.verdict, result.measures["rows"]) == ("PASS", 2)
    result = assess(project, {"users.csv": f"{header}\n1,a,70\n2,b,71\n1,c,72\n"})
    assert found(result) == [("duplicate-key", "users.csv", header.count("\n") + 4)]


@pytest.mark.parametrize("header", ["id,user_id\nint,int", "Order,User\nid,id", "id,Buyer\n,user_id"])
def test_references_under_a_header_of_two_rows(project, header):
    result = assess(project, {"users.csv": "id\n1\n", "orders.csv": f"{header}\n1,1\n2,9\n"})
    assert found(result) == [("dangling-reference", "orders.csv", 4)]


def test_a_declared_key_shows_which_row_has_the_names(project):
    result = assess(project, {"users.csv": "Who,,Home\nlogin,name,city\na,b,c\na,d,e\n"}, keys="users.login")
    assert found(result) == [("duplicate-key", "users.csv", 4)]


def test_a_second_row_that_may_be_names_or_data_is_a_gap(project):
    files = {"fields.csv": "field,kind\nid,whole\nname,words\nname,words\n"}
    result = assess(project, files)
    assert result.verdict == "PARTIAL"
    assert "line 2 may be data or a second header row" in result.gaps[0]
    assert found(assess(project, files, keys="fields.field")) == [("duplicate-key", "fields.csv", 4)]


@pytest.mark.parametrize("rows", ["int,whole\ntext,words\nint,again", "a,user_id\nb,name\na,city", "1,id\n2,a1\n1,a2"])
def test_data_that_looks_like_a_header_is_still_data(project, rows):
    assert found(assess(project, {"kinds.csv": f"id,label\n{rows}\n"})) == [("duplicate-key", "kinds.csv", 4)]
