import msgspec

from wreckoner.errors import Message, Refusal, ValidationError
from wreckoner.service.errors import build_error_response


def test_parameters_contain_only_the_values_in_the_message():
    refusal = Refusal(
        "example",
        "{name:quote} is not among {names:list} at {range:.0f} in round {round}. Use {force:field}.",
        name="x" * 60 + "secret",
        names=[*"abcdefghijkl", "secret"],
        range=1.25,
        round=3,
        unprinted="secret",
    )
    response = build_error_response(refusal)
    assert (response.error, response.code) == (str(refusal), "example")
    assert response.parameters == {
        "name": "x" * 60 + "…",
        "names": [*"abcdefghijkl"],
        "range": "1",
        "round": 3,
    }


def test_nested_errors_have_codes_and_are_filtered_too():
    message = Message("too_high", "{value} is too high.", value=9, unprinted="secret")
    response = msgspec.to_builtins(build_error_response(ValidationError([message, message])))
    expected = {"error": "9 is too high.", "code": "too_high", "parameters": {"value": 9}}
    assert response["parameters"] == {"count": 2, "errors": [expected, expected]}
