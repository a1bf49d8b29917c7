package memory

import (
	"regexp"
	"strings"

	"scevscript/engine/internal/ir"
)

// A routine is a function of the C library that calls nothing back.
type routine struct {
	// One letter for each parameter: - is no pointer; the pointer is r read, w written, m both, f freed, k read and kept,
	// p a format of printf, s a stream. A last letter after "..." speaks of the remaining arguments.
	params string
	traits traits
}

type traits uint8

const (
	setsErrno traits = 1 << iota
	usesStreams
	returnsNew
	pure            // its result depends only on its arguments and on what it reads through them
	pointsIntoFirst // its result is null or based on its first argument
)

func routineNamed(name string) routine {
	switch name {
	case "strlen", "wcslen":
		return routine{"r", pure}
	case "strnlen":
		return routine{"r-", pure}
	case "strcmp", "strspn", "strcspn":
		return routine{"rr", pure}
	case "strncmp", "memcmp", "bcmp":
		return routine{"rr-", pure}
	case "strcasecmp": // it also reads the locale
		return routine{"rr", 0}
	case "strncasecmp":
		return routine{"rr-", 0}
	case "strchr", "strrchr":
		return routine{"r-", pointsIntoFirst | pure}
	case "memchr", "memrchr":
		return routine{"r--", pointsIntoFirst | pure}
	case "strstr", "strpbrk":
		return routine{"rr", pointsIntoFirst | pure}
	case "strcpy", "stpcpy":
		return routine{"wr", pointsIntoFirst}
	case "strcat":
		return routine{"mr", pointsIntoFirst}
	case "strncpy", "memcpy", "memmove":
		return routine{"wr-", pointsIntoFirst}
	case "strncat":
		return routine{"mr-", pointsIntoFirst}
	case "memset":
		return routine{"w--", pointsIntoFirst}
	case "malloc":
		return routine{"-", setsErrno | returnsNew}
	case "calloc", "aligned_alloc":
		return routine{"--", setsErrno | returnsNew}
	case "realloc":
		return routine{"f-", setsErrno | returnsNew}
	case "strdup":
		return routine{"r", setsErrno | returnsNew}
	case "strndup":
		return routine{"r-", setsErrno | returnsNew}
	case "free":
		return routine{"f", setsErrno}
	case "atoi", "atol", "atoll", "atof":
		return routine{"r", setsErrno}
	case "strtod", "strtof":
		return routine{"kw", setsErrno}
	case "strtol", "strtoul", "strtoll", "strtoull", "__isoc23_strtol", "__isoc23_strtoul":
		return routine{"kw-", setsErrno}
	case "sprintf":
		return routine{"wp...r", setsErrno}
	case "snprintf":
		return routine{"w-p...r", setsErrno}
	case "abs", "labs", "llabs":
		return routine{"-", pure}
	case "toupper", "tolower", "isalpha", "isdigit", "isalnum", "isspace", "isupper", "islower",
		"isprint", "ispunct", "isxdigit", "srand":
		return routine{"-", setsErrno}
	case "rand", "random", "drand48", "clock":
		return routine{"", setsErrno}
	}
	if r := streamRoutine(name); r.traits != 0 {
		return r
	}
	if r := mathRoutine(name); r.traits != 0 {
		return r
	}
	return mathRoutine(strings.TrimSuffix(name, "f"))
}

func streamRoutine(name string) routine {
	var params string
	switch name {
	case "printf":
		params = "p...r"
	case "fprintf":
		params = "sp...r"
	case "puts":
		params = "r"
	case "putchar":
		params = "-"
	case "getchar":
	case "fputs":
		params = "rs"
	case "fputc", "putc", "ungetc":
		params = "-s"
	case "fgetc", "getc", "fflush", "feof", "ferror", "ftell":
		params = "s"
	case "fseek":
		params = "s--"
	case "fread":
		params = "w--s"
	case "fwrite":
		params = "r--s"
	case "fgets":
		return routine{"w-s", setsErrno | usesStreams | pointsIntoFirst}
	default:
		return routine{}
	}
	return routine{params, setsErrno | usesStreams}
}

func makesStream(name string) bool {
	switch name {
	case "open_memstream", "open_wmemstream", "fmemopen", "fopencookie", "funopen":
		return true
	}
	return false
}

func mathRoutine(name string) routine {
	switch name {
	case "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "exp", "exp2", "expm1", "log", "log2", "log10",
		"log1p", "sqrt", "cbrt", "erf", "floor", "ceil", "round", "trunc", "fabs", "lround", "lrint":
		return routine{"-", setsErrno | pure}
	case "pow", "atan2", "fmod", "hypot", "ldexp", "scalbn", "fmin", "fmax", "remainder":
		return routine{"--", setsErrno | pure}
	case "frexp", "modf":
		return routine{"-w", setsErrno}
	}
	return routine{}
}

// isExtra reports whether argument i is beyond the fixed parameters.
func (r routine) isExtra(i int) bool {
	fixed, _, _ := strings.Cut(r.params, "...")
	return i >= len(fixed)
}

// use returns the letter for argument i.
func (r routine) use(i int) byte {
	fixed, rest, _ := strings.Cut(r.params, "...")
	if i < len(fixed) {
		return fixed[i]
	}
	return rest[0]
}

// LibraryName returns the name of the function that a call leads to, if that may be taken for the C library's function of
// that name: the module has no definition of its own, and neither the call nor the caller turns built-in functions off.
func LibraryName(f *ir.Func, call ir.Value) string {
	g := f.CalledFunc(call)
	if g == nil || g.Intrinsic != ir.NotIntrinsic || g.Defined && !g.Inexact || f.CallAttrs(call)&ir.NoBuiltin != 0 ||
		turnsOff(f, g.Name) {
		return ""
	}
	return g.Name
}

// NeverCallsBack reports whether a call leads to a function of the C library that is known to run none of the program's code.
func NeverCallsBack(f *ir.Func, call ir.Value) bool {
	return routineNamed(LibraryName(f, call)) != routine{}
}

// libraryRoutine returns the row of the table that describes a call, if its arguments fit.
func libraryRoutine(f *ir.Func, call ir.Value) (routine, bool) {
	g := f.CalledFunc(call)
	if g == nil || g.Intrinsic != ir.NotIntrinsic || g.Defined && !g.Inexact {
		return routine{}, false
	}
	r, args := routineNamed(g.Name), f.CallArgs(call)
	fixed, _, variadic := strings.Cut(r.params, "...")
	if r == (routine{}) || len(args) < len(fixed) || len(args) > len(fixed) && !variadic || len(f.CallSite(call).Bundles) > 0 ||
		r.traits&(returnsNew|pointsIntoFirst) != 0 && !f.Type(call).IsPointer() || LibraryName(f, call) == "" {
		return routine{}, false
	}
	for i := range len(fixed) {
		if f.Type(args[i]).IsPointer() == (fixed[i] == '-') || fixed[i] == 'p' && !onlyPrints(f, args[i]) {
			return routine{}, false
		}
	}
	return r, true
}

// storingConversion matches %n, which writes through its argument.
var storingConversion = regexp.MustCompile(`%[^a-zA-Z%]*[hljztqLI0-9]*n`)

func onlyPrints(f *ir.Func, format ir.Value) bool {
	near, _, _ := (&pointers{f: f}).split(format)
	g := f.GlobalOf(near.base)
	if g == nil || !g.Constant || near.least != 0 {
		return false
	}
	text, ok := initialString(f.Module, g, 0)
	return ok && !storingConversion.MatchString(text)
}

// initialString returns the C string that a variable holds at an offset when the program starts.
func initialString(m *ir.Module, g *ir.Global, offset int64) (string, bool) {
	if g.Kind != ir.Variable || !g.IsFinal() || g.ExternallyInitialized || g.ValueType.Kind() != ir.KindArray || offset < 0 {
		return "", false
	}
	c, err := m.Initializer(g)
	if err != nil || c.Pool.Op(c.Value) != ir.OpString || offset >= int64(len(c.Pool.Bytes(c.Value))) {
		return "", false
	}
	text, _, terminated := strings.Cut(c.Pool.Bytes(c.Value)[offset:], "\x00")
	return text, terminated
}

// CanCallStrLen reports whether f may be given a call of the library's strlen on a pointer of the given type.
func CanCallStrLen(f *ir.Func, pointer ir.Type) bool {
	g := f.Lookup("strlen")
	return f.Module.Types.AddrSpace(pointer) == 0 && !turnsOff(f, "strlen") && (g == nil || !g.Defined && g.ValueType == strLenType(f.Module))
}

// DeclareStrLen returns the function that CanCallStrLen has allowed.
func DeclareStrLen(f *ir.Func) *ir.Global {
	g, _ := f.Declare("strlen", strLenType(f.Module)) // its name and type have been checked
	return g
}

func strLenType(m *ir.Module) ir.Type {
	text := m.PointerTo(ir.I8, 0)
	return m.Types.Func(ir.Int(m.Layout.IndexBits(text)), []ir.Type{text}, false)
}

func turnsOff(f *ir.Func, builtin string) bool {
	for key := range f.Attrs().Strings {
		if rest, ok := strings.CutPrefix(key, "no-builtin"); ok && (rest == "s" || strings.TrimPrefix(rest, "-") == builtin) {
			return true
		}
	}
	return false
}

// MapsZeroToZero reports whether a call tests or converts a character, and gives 0 for the character 0 in every locale.
func MapsZeroToZero(f *ir.Func, call ir.Value) bool {
	name := LibraryName(f, call)
	_, known := libraryRoutine(f, call)
	return known && (strings.HasPrefix(name, "is") || name == "toupper" || name == "tolower")
}

// ClassOfZero is what glibc's table of character classes holds for the character 0, which is only a control character.
const ClassOfZero = 2

// ReadsCharacterClass reports whether a load is (*__ctype_b_loc())[c], which glibc's isdigit and its like expand to.
func ReadsCharacterClass(f *ir.Func, load ir.Value) bool {
	element := f.Arg(load, 0)
	if f.Type(load) != ir.Int(16) || f.Module.Layout.BigEndian || f.Op(element) != ir.OpGEP || f.Op(f.Arg(element, 0)) != ir.OpLoad {
		return false
	}
	return LibraryName(f, f.Arg(f.Arg(element, 0), 0)) == "__ctype_b_loc"
}
