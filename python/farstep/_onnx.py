"""Encodes the ONNX text that the library prints."""

from farstep._extras import extra

with extra("onnx", "Writing ONNX"):
    import onnx.checker
    import onnx.parser


def encode(text: str) -> bytes:
    model = onnx.parser.parse_model(text)
    onnx.checker.check_model(model)
    return bytes(model.SerializeToString())
