import dataclasses
import math

import numpy as np
import pandas as pd
import pytest

import bayescheck
from bayescheck import InputError, ttest_from_stats
from bayescheck_reports import sentence
from bayescheck_reports.document import Figure, Table
from bayescheck_reports.names import label
from reports.reading import blocks, cells, lettering, prose


@pytest.fixture(scope="module")
def sleep():
    data = bayescheck.example("sleep")
    return bayescheck.ttest(data["drug2"], data["drug1"], paired=True)


def test_the_sleep_data_read_as_published(sleep):
    # R's BayesFactor gives 17.25888, and t.test gives t = 4.0621, p = 0.002833.
    text = prose(sleep)
    assert "strong evidence that the mean of drug2 differs from that of drug1, BF₁₀ = 17.26" in text
    assert "t(9) = 4.06, p = .003" in text
    assert "δ ~ Cauchy(0, 0.7071)" in text
    assert "probability of H₁ from .50 (prior odds of 1:1) to .95" in text
    # 17.25888 / (9 + 17.25888) = .657, and 19 / (19 + 17.25888) = .524.
    assert "would give .66, .85, .98, and .994, and the smallest that would give .95 is .52" in text
    assert sleep.source.checksum in text
    assert sleep.call() in text
    assert "Rouder, J. N., Speckman" in text


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (
            ttest_from_stats(0, 100),
            "moderate evidence that the mean equals the null value, t(99) = 0.00, BF₀₁",
        ),
        (ttest_from_stats(2, 30), "whether the mean differs from the null value was inconclusive"),
        (ttest_from_stats(-4, 30, 30, alternative="less"), "the first mean is below the second"),
        (
            ttest_from_stats(-3, 30, 30, alternative="greater"),
            "for the null hypothesis over the hypothesis that the first mean exceeds the second",
        ),
        (
            ttest_from_stats(0, 900, null_interval=(-0.1, 0.1)),
            "lies between −0.1 and 0.1, t(899) = 0.00, BF₀₁",
        ),
        (ttest_from_stats(3, 40, null_interval=(-np.inf, 0)), "exceeds 0, t(39) = 3.00, BF₁₀"),
        (bayescheck.correlation_from_stats(0.999, 50), "are correlated, r = .999, BF₁₀"),
        (bayescheck.correlation_from_stats(-0.5, 50, alternative="less"), "negatively correlated"),
        # Beta(1, 1) predicts each of the 11 counts alike: BF10 = (1/11) / 0.5¹⁰ = 93.09.
        (bayescheck.binomial(10, 10), "differs from .50, 10 of 10 trials, BF₁₀ = 93.09"),
        (bayescheck.regression_from_stats(0.01, 99, 3), "the intercept alone predicts better"),
        (ttest_from_stats(f=9, n1=20, n2=20), "taking the effect as positive"),
        (bayescheck.bf(0.0, -math.log(2.85) - 778 * math.log(10)), "BF₁₀ = 2.85 × 10⁷⁷⁸."),
        (
            bayescheck.bf(-3.0, 0.0),
            "strong evidence for model 2 (H₀) over model 1 (H₁), BF₀₁ = 20.09",
        ),
        (bayescheck.post_prob(0.0, 2.0, prior_prob=[0.99, 0.01]), "it owed this to its prior"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_direction_of_evidence(result, expected):
    assert expected in sentence(result).text


def test_an_effect_in_the_other_direction_is_not_called_absent():
    assert "not evidence that there is no effect" in prose(
        ttest_from_stats(-3, 30, alternative="greater")
    )
    assert "opposite" not in prose(ttest_from_stats(0.1, 300, alternative="greater"))


@pytest.mark.parametrize(
    ("result", "left_out"),
    [
        (ttest_from_stats(4.66, 78, alternative="less"), "δ > 0"),
        (ttest_from_stats(4.66, 78, alternative="less", null_interval=(-0.2, 0.2)), "δ > 0.2"),
        (
            ttest_from_stats(
                -3, 30, alternative="greater", null_interval=(-0.2, 0.2), prior="normal(0.5, 0.1)"
            ),
            "δ < −0.2",
        ),
        (bayescheck.binomial(5, 50, alternative="greater", null_interval=(0.4, 0.6)), "θ < .40"),
        (bayescheck.correlation_from_stats(0.6, 50, alternative="less"), "ρ > 0"),
        # The effect is on the other side of 0, but well inside the null interval.
        (ttest_from_stats(4, 2500, alternative="less", null_interval=(-0.2, 0.2)), None),
        (ttest_from_stats(-4, 30, alternative="greater", null_interval=(-np.inf, 0)), None),
        (ttest_from_stats(4, 30, alternative="greater", null_interval=(-0.2, 0.2)), None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_data_that_neither_hypothesis_allows_are_pointed_out(result, left_out):
    for text in (sentence(result).text, prose(result)):
        assert ("opposite direction" in text) == bool(left_out)
        assert not left_out or f"neither hypothesis allows {left_out}" in text


def test_a_one_sided_rope_analysis_says_what_it_rules_out():
    against = prose(ttest_from_stats(4.66, 78, alternative="less", rope=(-0.1, 0.1)))
    assert "lies inside the ROPE was" not in against
    assert "the probability inside the ROPE was less than .001" in against
    along = prose(ttest_from_stats(1, 78, alternative="greater", rope=(-0.1, 0.1)))
    assert "with δ < 0 ruled out in advance, the probability that δ lies inside" in along


def test_the_data_paragraph_says_what_was_subtracted_and_left_out():
    data = pd.DataFrame({"y": [4.0, 5, 6, 1, 2, 3, 9], "g": list("aaabbbc")})
    text = prose(bayescheck.ttest("y", by="g", groups=("a", "b"), data=data, mu=1))
    assert "with 1 subtracted from the difference between the means, the observed" in text
    assert "Cohen’s d = 2.00" in text
    assert "We left out one row in other groups." in text


def test_labels_reach_formulas_and_terms():
    teeth = bayescheck.example("tooth_growth")
    result = bayescheck.regression("length ~ log(dose) * supplement", teeth)
    labels = {"length": "growth", "dose": "mg", "supplement": "source", "VC": "acid", "log": "no"}
    assert "the model growth ~ log(mg) * source predicts" in sentence(result, labels=labels).text
    for table in blocks(result, Table, labels=labels):
        assert cells(table)[-1][0] == "log(mg):source[T.acid]"


def test_only_a_whole_name_in_a_formula_is_labelled():
    labels = {"time": "T", "pre": "P", "a b": "C"}
    assert label("reaction time ~ pre-test + `a b`:pre", labels) == "reaction time ~ pre-test + C:P"


def test_text_and_figure_agree_where_the_null_is_favored():
    result = ttest_from_stats(0.5, 80)
    stated = f"BF₀₁ = {math.exp(-result.log_bf10):.2f}"
    (figure,) = blocks(result, Figure)
    assert stated in prose(result)
    assert f"Prior used: {stated}" in [text.get_text() for text in lettering(figure)]


def test_a_normality_report_gives_each_value_alike_everywhere(saved):
    result = saved("normality")
    rows = {row[0]: row for row in cells(blocks(result, Table)[1])}
    bars = [text.get_text() for text in lettering(blocks(result, Figure)[1])]
    for name, log_bf in result.log_bf10.items():
        _, bf10, bf01, _, _, probability = rows[name.replace("_", "-").capitalize()]
        assert {bf10, probability} <= set(bars)
        if abs(log_bf) < 2:
            assert float(bf10) == pytest.approx(math.exp(log_bf), abs=0.005)
            assert float(bf01) == pytest.approx(math.exp(-log_bf), abs=0.005)
    name, column = ("BF₁₀", 1) if result.log_bf10_any > 0 else ("BF₀₁", 2)
    assert f"{name} = {rows['Any alternative'][column]} " in prose(result)


def test_a_bound_is_never_given_as_an_estimate(saved):
    result = saved("normality")
    bound = dataclasses.replace(result.practical, log_bf=-math.log(400), bound="upper", mcse=None)
    text = prose(dataclasses.replace(result, practical=bound))
    assert "is not practically normal, BF_DP > 400." in text
    assert "lower bound" in text
    # 400/409 = .977995, and 19/419 = .0453: each is rounded to the safe side.
    assert "would give at least .977," in text
    assert "at most .046" in text
    assert "times as likely" not in text


def test_no_fit_overrules_a_favorable_bayes_factor(saved):
    result = saved("normality")
    misfit = dataclasses.replace(result.fit_check, misfit=True)
    for reason, start in [("fit", "None of the models fit"), ("shape", "The sample skewness")]:
        verdict = dataclasses.replace(result.verdict, conclusion="not normal", overruled_by=reason)
        overruled = dataclasses.replace(result, fit_check=misfit, verdict=verdict)
        assert sentence(overruled).text.startswith(start)


def test_unbounded_evidence_is_explained():
    result = bayescheck.check_normality([0] * 20 + [1, 2, 3.5], hypotheses=["heavy_tailed"])
    assert "not continuous, and so not normal: 20 of its 23 values equaled 0" in prose(result)
    assert cells(blocks(result, Table)[1])[-1][:3] == ["Heavy-tailed", "∞", "0"]


def test_many_groups_give_a_bounded_document(saved):
    table = saved("normality_table")
    many = dataclasses.replace(table, checks=table.checks[:1] * 1000)
    (figure,) = blocks(many, Figure)
    assert len(figure.drawing.panels) == 12
    assert max(len(table.rows) for table in blocks(many, Table)) == 200
    assert "1,000 groups" in prose(many)


def test_a_group_that_was_not_checked_is_listed():
    data = pd.DataFrame({"y": [1.0, 1, 2, 2], "g": list("aabb")})
    result = bayescheck.check_normality("y", by="g", data=data)
    assert [row[0] for row in cells(blocks(result, Table)[1])] == ["g", "a", "b"]
    assert "No group could be checked" in prose(result)


def test_an_estimate_that_did_not_converge_gives_no_conclusion(saved):
    estimate = saved("bridge")
    failed = dataclasses.replace(
        estimate, diagnostics=dataclasses.replace(estimate.diagnostics, converged=False)
    )
    comparison = bayescheck.bf(failed, 0.0, allow_unconverged=True)
    assert "did not converge" in prose(comparison)
    assert "times as likely" not in prose(comparison)


def test_the_author_sets_labels_odds_and_statements(sleep):
    options = {"labels": {"drug2": "hyoscine"}, "prior_odds": 0.25, "title": "Study 2"}
    text = prose({"Sleep": sleep}, **options, stopping_rule="We fixed n in advance.")
    assert text.startswith("Study 2\n")
    assert "\nSleep\n" in text
    assert "the mean of hyoscine differs" in text
    assert "from .20 (prior odds of 1:4) to .81" in text
    assert "We fixed n in advance." in text
    assert "advance" not in prose(sleep)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"titel": "x"}, "Did you mean 'title'"),
        ({"prior_odds": 0}, "'prior_odds' must be a positive"),
        ({"labels": {"x": 3}}, "'labels.x' must be text"),
        ({"paper": "b5"}, "'paper' must be"),
        ({"templates": "nowhere"}, "'templates' must be a folder"),
    ],
)
def test_bad_options_are_named(sleep, options, message):
    with pytest.raises(InputError, match=message):
        prose(sleep, **options)


def test_a_template_can_replace_one_block(sleep, tmp_path):
    (tmp_path / "ttest.html").write_text(
        '{% extends "builtin/ttest.html" %}'
        "{% block sentence %}Ours: {{ r.log_bf10 | favored }}{% endblock %}"
    )
    assert sentence(sleep, templates=tmp_path).text == "Ours: BF₁₀ = 17.26"
    assert "t(9) = 4.06" in prose(sleep, templates=tmp_path)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ttests.html", "", "Did you mean 'ttest.html'"),
        ("ttest.html", "\n{% if %}", "ttest.html, line 2"),
        ("ttest.html", "<p>{{ r.nothing }}</p>", "nothing"),
        ("ttest.html", "<p>a<i></p>", "mismatched tag"),
        ("ttest.html", "<ul></ul>", "<ul>"),
        ("ttest.html", "lost words", "outside any paragraph"),
        ("ttest.html", '<p><ref to="none"/></p>', "'none'"),
    ],
)
def test_a_broken_template_is_explained(sleep, tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        prose(sleep, templates=tmp_path)


def test_the_sentence_in_each_notation():
    values = pd.Series([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4], name="$x_1$ & 50%")
    written = sentence(bayescheck.ttest(values))
    assert "$x_1$ & 50% differs from 0, t(9) = 4.06, BF₁₀ = 17.26" in str(written)
    assert (
        "\\$x\\_1\\$ \\& 50% differs from 0, "
        "*t*(9)\xa0=\xa04.06, $\\mathrm{BF}_{\\mathrm{10}}$\xa0=\xa017.26" in written.markdown
    )
    assert (
        r"\$x\_1\$ \& 50\% differs from 0, \emph{t}(9)~=~4.06, BF\textsubscript{10}~=~17.26"
        in written.latex
    )
    assert written.latex.isascii()


def test_a_report_states_how_its_file_was_read(tmp_path):
    (tmp_path / "d.csv").write_text("x\n1.5\nn/k\n2.5\n4.25\n-9\n7.5\n")
    data = bayescheck.read_data(tmp_path / "d.csv", "x", missing=["n/k", -9], rows=":6")
    page = bayescheck.report(bayescheck.ttest(data["x"]), tmp_path / "out.html").read_text()
    assert "x in d.csv (read with --missing n/k --missing -9 --rows 1:6)" in page
