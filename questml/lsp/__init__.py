"""The language server. It knows the protocol, and gets every answer from `editing`."""
