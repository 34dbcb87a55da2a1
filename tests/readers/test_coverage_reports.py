import pytest

from wicked_testing.assess.reading import read_report
from wicked_testing.model.subject import Subject
from wicked_testing.plugins.registry import Registry

RECORD = "TN:\nSF:a.c\nDA:1,1,checksum\nDA:2,0\nBRDA:1,0,f(a, b),-\nBRDA:1,0,1,2\nend_of_record\n"
LINES = '<lines><line number="1" hits="1" condition-coverage="50% (1/2)"/><line number="2" hits="0"/></lines>'


def read(text):
    return read_report(Registry(), Subject.of(text))


def cobertura(header='line-rate="0.5"', sources=("/src",), lines=LINES):
    listed = "".join(f"<source>{source}</source>" for source in sources)
    part = f'<class name="A" filename="a.py"><methods><method>{lines}</method></methods>{lines}</class>'
    return f"<coverage {header}><sources>{listed}</sources><packages>{part}{part}</packages></coverage>"


def jacoco(missed=1, line='<line nr="1" mi="2" ci="0"/>'):
    source = f'<sourcefile name="A.java">{line}<counter type="LINE" missed="1" covered="0"/></sourcefile>'
    total = f'<counter type="LINE" missed="{missed}" covered="3"/>'
    return f'<report name="r"><group name="g"><package name="org/x">{source}</package></group>{total}</report>'


def test_lcov_records_of_one_file_are_merged():
    report = read(RECORD + RECORD.replace("DA:2,0", "DA:2,1e+06") + "SF:b.c\nDA:1,0\nend_of_record")
    assert report.usable and report.lines == {"a.c": {1: True, 2: True}, "b.c": {1: False}}
    assert [report.measures[name] for name in ("branches_covered", "branches_total", "uncovered_files")] == [1, 2, 1]


def test_lcov_cut_anywhere_in_a_record_is_a_problem():
    assert [cut for cut in range(1, len(RECORD) - 1) if read(RECORD + RECORD[:cut]).usable] == []


def test_a_few_lines_that_only_lcov_totals_have_count_as_missed():
    report = read("SF:a.rs\n" + "".join(f"DA:{n},1\n" for n in range(100)) + "LF:101\nLH:100\nend_of_record\n")
    assert report.usable and (report.measures["lines_covered"], report.measures["lines_total"]) == (100, 101)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("SF:a.c\nend_of_record\n", "no lines"),
        ("SF:a.c\nDA:1,1\nLF:10\nLH:1\nend_of_record\n", "9 more missed"),
        ("SF:a.c\nDA:1,1\n" + RECORD, "cut short"),
        (cobertura(lines=""), "no lines"),
        (cobertura('line-rate="0.1"'), "header"),
        (cobertura('lines-valid="10" lines-covered="1"'), "header"),
        (cobertura()[:-5], "cut short"),
        ('<report name="r"><sessioninfo/></report>', "no lines"),
        (jacoco(missed=0), "missed lines"),
        ('<coverage clover="3.2.0"><project/></coverage>', "no lines"),
    ],
)
def test_what_cannot_prove_coverage(text, problem):
    assert problem in " ".join(read(text).problems)


def test_cobertura_counts_a_line_once_and_ignores_a_kinder_header():
    report = read(cobertura('lines-valid="2" lines-covered="2" branches-valid="2" branches-covered="2"'))
    assert report.usable and report.lines == {"/src/a.py": {1: True, 2: False}}
    assert (report.measures["lines_covered"], report.measures["branches_covered"]) == (1, 1)


def test_cobertura_picks_the_source_that_has_the_file(tmp_path):
    (tmp_path / "a.py").touch()
    assert list(read(cobertura(sources=(tmp_path / "other", tmp_path))).lines) == [str(tmp_path / "a.py")]


def test_jacoco_gives_lines_only_when_it_says_which_ran():
    told, untold = read(jacoco()), read(jacoco(line='<line nr="1"/>'))
    assert (told.lines, untold.lines) == ({"org/x/A.java": {1: False}}, {})
    assert told.measures == untold.measures == {"lines_total": 4, "lines_covered": 3, "uncovered_files": 1}
