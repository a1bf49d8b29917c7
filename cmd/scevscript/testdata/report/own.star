"""Builds a page from the parts that users' copies of report.star rely on."""

load("report/describe.star", "describe")
load("report/pipeline.star", "watched_pipeline")

args = flags.parse("Prints a page.", [flags.arg("file", "IR")])
m = ir.read(args.file, promote = True)
described = {f.name: describe(f, 8, {}) for f in m.functions if f.loops}
watched_pipeline("indvars,loop-reduce", "outermost", None)(m, m, described)
paths = [loop["source"]["path"] for f in described.values() for loop in f["loops"]]
data = {"title": m.name, "pipeline": "indvars,loop-reduce", "sources": {path: files.read(path) for path in paths}, "functions": described.values()}
script = "\n".join([bundled_text("report/" + name) for name in ["model.js", "listing.js", "details.js", "navigation.js"]])
head, tail = bundled_text("report/page.html").split("{{data}}")
print(head.replace("{{style}}", bundled_text("report/page.css")) + json.encode(data).replace("<", "\\u003c") + tail.replace("{{script}}", script))
