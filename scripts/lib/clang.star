"""What a clang command would run, as its own driver lists it, and how to run a compilation in stages.

Asking the driver settles response files, default outputs, dependency files and every flag's meaning."""

# The languages whose compilation is one module of IR, and the actions that end in code.
_LANGUAGES = ["c", "c++", "cpp-output", "c++-cpp-output", "objective-c", "objective-c++", "ir"]
_ACTIONS = ["-emit-obj", "-S", "-emit-llvm", "-emit-llvm-bc"]

_BANNER = ("Target:", "Thread model:", "InstalledDir:", "Build config:", "Configuration file:", " (in-process)")

def list_jobs(command, directory, scratch):
    """Asks the driver. Returns its `jobs`, `warnings` and `banner`, and whether it `is_clang` and `accepts` the command."""
    end = command.index("--") if "--" in command else len(command)
    colour = process.on_terminal and not any(["color" in word for word in command if word.startswith("-f")])
    asking = command[:end] + ["-###"] + (["-fdiagnostics-color"] if colour else []) + command[end:]
    listed = process.command(asking, directory, {"TMPDIR": scratch}).run()
    start = (listed.stderr + '\n "').index('\n "')
    lines = listed.stderr[:start].splitlines()
    banner = [line for line in lines if "clang version" in line or line.startswith(_BANNER)]
    warnings = [line for line in lines if line not in banner]
    return struct(
        is_clang = any(["clang version" in line for line in banner]),
        accepts = listed.status == 0 and not any(["error: " in line for line in warnings]),
        banner = banner,
        warnings = warnings,
        jobs = _split_jobs(listed.stderr[start:]),
    )

def _split_jobs(text):
    """Each job is a line of words in double quotes, inside which a backslash escapes."""
    pieces = text.replace("\\\\", "\0b").replace('\\"', "\0q").replace("\\$", "$").split('"')
    jobs = []
    for gap, word in zip(pieces[0::2], pieces[1::2]):
        if "\n" in gap:
            jobs.append([])
        jobs[-1].append(word.replace("\0q", '"').replace("\0b", "\\"))
    return jobs

def value_of(job, flag):
    """The word after a flag, or None."""
    return job[job.index(flag) + 1] if flag in job[:-1] else None

def generates_code(job):
    return job[1:2] == ["-cc1"] and _action(job) != None and "-disable-llvm-passes" not in job

def links(job):
    """Whether a job makes an executable or a shared library."""
    return "--eh-frame-hdr" in job and "-r" not in job and "-o" in job

def obstacle(job):
    """Why a job that generates code cannot be run in stages, or None."""
    if any([word.startswith("-flto=") for word in job]):
        return "with -flto the linker generates the code"
    if _language(job) not in _LANGUAGES or "-fcuda-is-device" in job:
        return "the language is %s" % _language(job)
    return None

def source_of(job):
    return job[_input_at(job) + 2]

def level_of(job):
    """The optimisation level as LLVM's pipelines name it, such as O2."""
    level = ([word[1:] for word in job if word.startswith("-O")] or ["O0"])[-1]
    return {"O": "O1", "Og": "O1", "Ofast": "O3", "O4": "O3"}.get(level, level)

def _action(job):
    return ([word for word in job if word in _ACTIONS] or [None])[-1]

def _input_at(job):
    return max([i for i, word in enumerate(job[:-2]) if word == "-x"])

def _language(job):
    return job[_input_at(job) + 1]

def _printing_ir(job):
    words = ["-emit-llvm" if word in _ACTIONS else word for word in job]
    words[words.index("-o") + 1] = "-"
    return words

def _reading_ir(job):
    at = _input_at(job)
    return [word for word in job[:at] if word != "-v"] + ["-x", "ir", "-"] + job[at + 3:]

def front_end(job):
    """The command that prints the job's IR before any pass, and writes its dependency file."""
    return _printing_ir(job) + ["-disable-llvm-passes", "-disable-O0-optnone"]

def middle_end(job, level):
    """The command that runs the job's own passes on IR: those of the level, and any sanitizer or profiling."""
    return _printing_ir(_reading_ir(job)) + ["-" + level]

def back_end(job):
    """The command that makes the job's output from IR, and runs none of the middle end."""
    return _reading_ir(job) + ["-disable-llvm-passes"]

def sibling(compiler, tool):
    """The path of a tool of the same LLVM as the compiler of a job, or None."""
    path = compiler.rpartition("/")[0] + "/" + tool
    return path if files.exists(path) else None
