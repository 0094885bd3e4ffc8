"""What schemathesis must not send."""

import schemathesis


@schemathesis.hook
def filter_body(_context, body):
    """White space alone is no JSON, but the service has always taken it for no body."""
    raw = getattr(body, "data", body)
    return not (isinstance(raw, bytes) and raw.isspace())
