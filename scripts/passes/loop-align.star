"""Start each small innermost loop on a cache line, so that the processor fetches it in one piece."""

load("lib/rewrite.star", "hint", "size")

def transform(f, bytes = 64, threshold = 40, min_trips = 8):
    """Asks the back end, from LLVM 18 on, to align the innermost loops of at most `threshold` instructions.

    The padding is run on the way in, so a loop that makes fewer than `min_trips` iterations is left alone.
    """
    if bytes < 1 or bytes > 4096 or bytes & (bytes - 1):
        fail("bytes must be a power of two up to 4096, not %d" % bytes)
    refusals = [(l, refusal(l, threshold, min_trips)) for l in f.loops]
    for l, why in refusals:
        code, message = why or ("aligned", "aligned to %d bytes" % bytes)
        passes.remark(l, code, message, changed = not why)
        if not why:
            l.set_metadata({"llvm.loop.align": bytes})

def refusal(l, threshold, min_trips):
    if l.children:
        return ("not-innermost", "it holds another loop")
    if hint(l, "align"):
        return ("pragma", "its metadata has an alignment already")
    if l.function.has_attribute("optsize") or size(l) > threshold:
        return ("too-large", "padding would gain too little for its size")
    if l.constant_max != None and l.constant_max + 1 < min_trips:
        return ("too-short", "it makes at most " + fmt.count(l.constant_max + 1, "iteration"))
    if any([v.opcode in ("call", "invoke") and not str(v.operands[-1]).startswith("@llvm.") for v in l.instructions]):
        return ("calls", "it leaves its own code in a call")
    return None
