import pytest

from askonce.distil.patterns import spelt_out


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Crash on Windows 11, printing with v3.2", ["Windows 11", "v3.2"]),
        ("It freezes on my phone (iOS 17.4), app version 3", ["iOS 17.4", "version 3"]),
        ("PayRun 7.2 crashes. I have moved to a Mac since.", ["Mac", "PayRun 7.2"]),
        ("Ledger 128.4.1 hangs", ["128.4.1"]),
        ("Windows 10 version 22H2 and Chrome 120.0.1", ["Windows 10"]),
        ("My colleague on Ubuntu has it too. We might move to version 5.0.", []),
        ("Two windows open on 10.0.0.12 since 02.03.2026, error 5.7.1, TLS 1.2, USD 12.50", []),
    ],
)
def test_a_system_and_a_version_are_known_by_their_spelling(text, values):
    assert [fact.value for fact in spelt_out(["os", "product_version", "sla_tier"], text, 0)] == values
