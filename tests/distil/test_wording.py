import pytest

from askonce.distil.wording import as_instruction, is_instruction


@pytest.mark.parametrize(
    ("said", "step"),
    [
        ("I've tried clearing my cache", "Clear the cache"),
        ("removed and re-added the account,", "Remove and re-add the account"),
        ("please open logs and settings", "Open logs and settings"),
        ("Reinstalled\nthe driver.", "Reinstall the driver"),
        ("re-authorising your connector", "Re-authorise the connector"),
        ("ran `make clean`", "Run `make clean`"),
        ("a different card", "Try a different card"),
        ("and restart the router with the", "Restart the router"),
        ("turn it off and on", "Turn it off and on"),
        ("Safe Mode", "Safe Mode"),
        ("sudo apt update", "sudo apt update"),
        ("delete /home/my files (both", "Delete /home/my files (both)"),
    ],
)
def test_a_step_reads_as_an_instruction(said, step):
    assert as_instruction(said) == step


def test_a_bare_name_is_no_instruction():
    assert is_instruction("Clear the cache")
    assert not is_instruction("Safe Mode")
