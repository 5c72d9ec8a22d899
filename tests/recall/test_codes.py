import pytest

from askonce.recall.codes import find_codes


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("The page shows PAY-4031.", ["PAY4031"]),
        ("fails with 0x80070005", ["0X80070005"]),
        ("I get SSL_ERROR_BAD_CERT and a NullPointerException", ["SSLERRORBADCERT", "NULLPOINTEREXCEPTION"]),
        ("it returns card_declined", ["CARDDECLINED"]),
        ("error code: 5021", ["5021"]),
        ("a 502 error", ["502"]),
        ("My order number is AB-123456 and invoice INV-2041 is wrong.", []),
        ("Version 128.4 on Windows11, see bug 1959858, promo code SPRING25", []),
        ("Our TM-220 printer jams, and SRV-001 is down.", []),
        ("Login fails for customer ID AB12345.", []),
        ("We have 5021 users.", []),
    ],
)
def test_error_codes_are_told_from_other_numbers(text, codes):
    assert find_codes(text)[0] == codes


def test_a_bare_number_can_match_a_code_only_if_it_is_presented_as_one():
    assert find_codes("Getting 1603 again.")[1] == ["1603"]
    assert find_codes("Student 1603 cannot log in.")[1] == []
