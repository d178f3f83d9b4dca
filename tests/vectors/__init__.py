"""The generator of specs/vectors/. `make vectors` runs it; rules*.json are not generated."""

import json

from tests.vectors import primitives, proofs, records, records_2, terms, terms_2

FILES = {
    "deal": primitives.deal,
    "encoding": primitives.encoding,
    "cryptography": primitives.cryptography,
    "spake2": primitives.spake2,
    "proofs": proofs.proofs,
    "terms": terms.terms,
    "records": records.records,
    "terms-2": terms_2.terms,
    "records-2": records_2.records,
}


def text_of(name):
    lines = []
    for slug, requirement, op, given, expect, *trace in FILES[name]():
        vector = {"id": f"{name}/{slug}", "requirement": requirement, "op": op, "expect": expect}
        vector |= {"trace": trace[0]} if trace else {}
        lines.append(json.dumps(vector | {"input": given}, default=bytes.hex))
    return "[\n" + ",\n".join(lines) + "\n]\n"
