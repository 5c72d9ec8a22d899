import pytest

from askonce.distil.wording import as_instruction, is_instruction, points_back, reads_well, trimmed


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
        ("uninstalled and then reinstalled it", "Uninstall and then reinstall it"),
        ("deleting the folder, rebooting, and installing it", "Delete the folder, reboot, and install it"),
        ("I did remove the account", "Remove the account"),
        ("did a factory reset", "Do a factory reset"),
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


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("Make sure that the cable is plugged in", True),
        ("Run `test -f {a,b}`", True),
        ("Do a factory reset", True),
        ("Do you have a second monitor", False),
        ("See https://example.com/help", False),
        ("Delete the copies are back again", False),
        ("Open it? Does", False),
        ("File) to a new folder", False),
        ("Mail>Folders and deleting it", False),
    ],
)
def test_a_cut_or_run_on_span_is_not_put_in_our_own_voice(step, expected):
    assert reads_well(step) is expected


def test_a_verb_with_a_pronoun_points_back_to_that_verb_only():
    assert points_back("I turned it off", "turn the proxy off")
    assert not points_back("I reinstalled it", "restart the app")
    assert not points_back("restarted the phone", "restart the app")


def test_a_value_loses_the_bracket_that_it_did_not_open():
    assert [trimmed("Gmail)"), trimmed("Workspace (Gmail)")] == ["Gmail", "Workspace (Gmail)"]
