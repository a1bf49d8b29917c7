"""A ratio of run times, with its interval."""

_NORMAL_97_5 = 1.959964

def student_t(degrees):
    """The 97.5% point of Student's t, by Fisher's series in 1/degrees. From 4 degrees on it is within 0.1%."""
    z = _NORMAL_97_5
    s = z * z
    terms = [1, (s + 1) / 4, ((5 * s + 16) * s + 3) / 96, (((3 * s + 19) * s + 17) * s - 15) / 384]
    terms.append(((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160)
    return z * sum([term / math.pow(degrees, i) for i, term in enumerate(terms)])

def estimate(ratios):
    """The geometric mean of independent ratios, the `low` and `high` ends of its 95% interval, and the `verdict`."""
    logs, n = [math.log(ratio) for ratio in ratios], len(ratios)
    mean = sum(logs) / n
    spread = student_t(n - 1) * math.sqrt(sum([(x - mean) * (x - mean) for x in logs]) / (n - 1) / n)
    low, high = math.exp(mean - spread), math.exp(mean + spread)
    return struct(ratio = math.exp(mean), low = low, high = high, verdict = "faster" if high < 1 else "slower" if low > 1 else "no difference")

def is_narrow(found, precision):
    """Whether the interval is within the precision, or is a small part of a large effect."""
    return math.log(found.high / found.ratio) <= max(precision, abs(math.log(found.ratio)) / 10)
