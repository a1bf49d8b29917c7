"""Running programs, and the statistics of their times."""

load("bench/statistics.star", "estimate", "is_narrow", "student_t")

def sh(script, **options):
    return process.command(["sh", "-c", script], **options)

done = sh('cat; echo "$WORD" >&2; exit 3', stdin = "in", environment = {"WORD": "a b"}).run()
assert.eq((done.status, done.stdout, done.stderr, done.signal, done.timed_out), (3, "in", "a b\n", None, False))
assert.eq(sh("kill -9 $$").run().status, 137)
assert.true(sh("sleep 60 & sleep 60", timeout = 0.05).run().timed_out)
assert.eq([done.stdout for done in process.run_all([sh("echo %d" % i) for i in range(5)])], ["%d\n" % i for i in range(5)])
assert.fails(lambda: process.command(["no such program"]).run(), "cannot run no such program")
assert.fails(lambda: process.run_all([sh("true", inherit = ["stdout"])]), "cannot share")

# Output past the limit still tells two programs apart.
kept = [sh("echo start " + end, keep = 5).run().stdout for end in ("a", "a", "b")]
assert.true(kept[0].startswith("start\n[3 more bytes") and kept[0] == kept[1] and kept[0] != kept[2])

words = ["", "a b", "it's", "$HOME", "x=1", "*", "a\nb", "~"]
assert.eq(sh("printf '%s|' " + process.quote(words)).run().stdout, "|".join(words) + "|")

# The points of Student's t, from tables.
for degrees, point in {4: 2.776, 11: 2.201, 30: 2.042, 1000: 1.962}.items():
    assert.true(abs(student_t(degrees) - point) < 0.003)

assert.eq(estimate([0.90, 0.91, 0.89, 0.90, 0.92]).verdict, "faster")
assert.eq(estimate([2.0, 2.1, 1.9, 2.0, 2.05]).verdict, "slower")
assert.true(is_narrow(estimate([2.0, 2.1, 1.9, 2.0, 2.05]), 0.005) and not is_narrow(estimate([1.0, 1.1, 0.9, 1.0, 1.05]), 0.005))

def wrong_verdicts(experiments):
    """How often a program differs from itself, with skewed noise, and with timing stopped as bench.star stops it."""
    state = [1]

    def noise():
        state[0] = (state[0] * 6364136223846793005 + 1442695040888963407) % (1 << 64)
        return 1 - 0.01 * math.log(((state[0] >> 32) + 1) / (1 << 32))

    wrong = 0
    for _ in range(experiments):
        ratios = []
        while len(ratios) < 12 or not is_narrow(estimate(ratios), 0.005):
            ratios.append(noise() / noise())
        wrong += int(estimate(ratios).verdict != "no difference")
    return wrong

wrong = wrong_verdicts(400)
assert.true(8 <= wrong and wrong <= 32, "%d of 400 is not about 5%%" % wrong)
