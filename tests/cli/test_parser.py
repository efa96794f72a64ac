import pytest

from bayescheck.cli import normality, output, ttest
from bayescheck.cli.parser import OptionParser


def parse(command, line):
    parser = OptionParser()
    command.add_arguments(parser)
    output.add_arguments(parser, report=True)
    return parser.parse_args(line.split())


@pytest.mark.parametrize(
    "line",
    [
        "--column y --column rt",
        "--by cond --by sex",
        "--n 10 --n1 20",
        "--rope -0.1 0.1 --rope -0.2 0.2",
        "--sheet a --sheet b",
        "--report a.pdf --report a.docx",
    ],
)
def test_a_second_value_is_refused(capsys, line):
    with pytest.raises(SystemExit, match="2"):
        parse(ttest, line)
    assert "give it once" in capsys.readouterr().err


def test_repeats_that_lose_nothing_are_taken():
    assert parse(ttest, "--mu -1e0 --mu -1").mu == -1
    assert parse(normality, "d.csv --by cond --by sex").by == ["cond", "sex"]
