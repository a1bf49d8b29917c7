"""Writes warnings as a SARIF 2.1.0 log."""

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
ROOT = "SRCROOT"

def _text(message):
    """Single braces would mark a placeholder."""
    return {"text": message.replace("{", "{{").replace("}", "}}")}

def summary_of(name, rule):
    """The first line of a rule's doc string."""
    return docstring(rule).strip().split("\n")[0] or name

def _rule(name, rule):
    whole = _text(" ".join(docstring(rule).split()) or name)
    return {
        "id": name,
        "shortDescription": _text(summary_of(name, rule)),
        "fullDescription": whole,
        "help": {"text": "%s To silence it on one line, add the comment NOLINT(%s)." % (whole["text"], name)},
        "defaultConfiguration": {"level": "warning"},
    }

def _path(w, root):
    return files.relative(w.path or w.module, root)

def _location(w, root):
    path = _path(w, root)
    physical = {"artifactLocation": {"uri": fmt.uri(path)} | ({} if path.startswith("/") else {"uriBaseId": ROOT})}
    if w.line:
        physical["region"] = {"startLine": w.line}
    if w.column:  # the compiler counts bytes
        physical["region"]["startColumn"] = len(list(w.text[:w.column - 1].codepoints())) + 1 if w.text else w.column
    return {"physicalLocation": physical, "logicalLocations": [{"fullyQualifiedName": w.function, "kind": "function"}]}

def _fingerprints(warnings, root):
    """One for each warning. Equal ones in a file are numbered in order."""
    counts, prints = {}, {}
    for w in warnings:
        digest = fmt.digest(_path(w, root) + "\n" + w.fingerprint)
        counts[digest] = counts.get(digest, 0) + 1
        prints[w] = "%s:%d" % (digest, counts[digest])
    return prints

def sarif(shown, everything, rules, root, failures):
    """The log of the warnings shown. Their fingerprints do not depend on which of everything are left out."""
    names, prints = rules.keys(), _fingerprints(everything, root)
    results = [
        {
            "ruleId": w.rule,
            "ruleIndex": names.index(w.rule),
            "level": "warning",
            "message": _text(w.message),
            "locations": [_location(w, root)],
            "partialFingerprints": {"scevscript/v1": prints[w]},
        }
        for w in shown
    ]
    run = {
        "tool": {"driver": {"name": "scevscript", "rules": [_rule(name, rule) for name, rule in rules.items()]}},
        "invocations": [{
            "executionSuccessful": not failures,
            "toolExecutionNotifications": [{"level": "error", "message": _text(failure)} for failure in failures],
        }],
        "originalUriBaseIds": {ROOT: {"uri": fmt.uri(root.removesuffix("/") + "/")}},
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.encode_indent({"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}, indent = "  ")
