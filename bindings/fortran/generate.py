#!/usr/bin/env python3
"""Writes batchlas_c.f90 from the C headers. With --check it fails, and says what to mend, if the two differ."""

import argparse
import difflib
import itertools
import re
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parent.parent / "include" / "batchlas"
OUTPUT = HERE / "batchlas_c.f90"

# In the order in which they depend on each other.
HEADERS = """status version flags scalar slice span tags indirection view queue owner elementwise fill blas
    triangular cholesky lu qr eigen svd function ortho csr sparse band iterative eigsh condition
    nonsymmetric ldlt array io factory pointers""".split()
# kernel_view.h is for device code in C.
LEFT_OUT = "batchlas kernel_view linalg".split()

# Fortran has complex types, and cannot tell these names from the constants in upper case.
SKIPPED_STRUCTS = {"batchlas_c64", "batchlas_c128"}

# The headers' inline functions, which have no symbol to bind to, with the Fortran for their results.
INLINE = {
    "batchlas_scalar batchlas_complex(double re, double im)": "batchlas_scalar(re, im)",
    "batchlas_scalar batchlas_real(double re)": "batchlas_scalar(re)",
    "batchlas_slice batchlas_range(int64_t begin, int64_t end)": "batchlas_slice(begin, end)",
    "batchlas_slice batchlas_from(int64_t begin)": "batchlas_slice(begin, to_end=.true.)",
    "batchlas_slice batchlas_all(void)": "batchlas_slice(to_end=.true.)",
    "batchlas_batch_tag batchlas_batch(int64_t items)": "batchlas_batch_tag(items)",
    "batchlas_ld_tag batchlas_ld(int64_t entries)": "batchlas_ld_tag(entries)",
    "batchlas_stride_tag batchlas_stride(int64_t entries)": "batchlas_stride_tag(entries)",
    "batchlas_inc_tag batchlas_inc(int64_t entries)": "batchlas_inc_tag(entries)",
    "batchlas_nnz_tag batchlas_nnz(int64_t entries)": "batchlas_nnz_tag(entries)",
    "batchlas_kl_tag batchlas_kl(int64_t diagonals)": "batchlas_kl_tag(diagonals)",
    "batchlas_ku_tag batchlas_ku(int64_t diagonals)": "batchlas_ku_tag(diagonals)",
    "batchlas_ptrs batchlas_ptrs_as(const void *array, batchlas_type type)": "batchlas_ptrs(array, type)",
}


class Type(NamedTuple):
    name: str
    zero: str


POINTER = Type("type(c_ptr)", "c_null_ptr")
FUNCTION_POINTER = Type("type(c_funptr)", "c_null_funptr")
ENUM = Type("integer(c_int)", "0")
BASIC_TYPES = {
    "int": ENUM,
    "int32_t": Type("integer(c_int32_t)", "0"),
    "int64_t": Type("integer(c_int64_t)", "0"),
    "uint64_t": Type("integer(c_int64_t)", "0"),
    "size_t": Type("integer(c_size_t)", "0"),
    "double": Type("real(c_double)", "0"),
    "bool": Type("logical(c_bool)", ".false."),
    "char": Type("character(kind=c_char)", "c_null_char"),
}
BORROWED = (
    "c_bool, c_char, c_double, c_funptr, c_int, c_int32_t, c_int64_t, &\n"
    "        c_null_char, c_null_funptr, c_null_ptr, c_ptr, c_size_t"
)
OPAQUE_TYPES = {"void", "batchlas_queue", "CUstream_st", "batchlas_storage", "batchlas_preconditioner"}


class Variable(NamedTuple):
    const: bool
    base: str
    stars: int
    name: str


def variables(text: str) -> list[Variable]:
    """Reads a declaration such as `const int32_t *rows, *cols`."""
    match = re.fullmatch(r"(const )?(?:struct )?(\w+) ([\w\[\]*, ]+)", text.replace("*const ", "*").strip())
    if not match:
        raise ValueError(f"the declaration `{text.strip()}`")
    const, base, names = match.groups()
    return [Variable(bool(const), base, name.count("*"), name.strip("* ")) for name in names.split(",")]


def signature(declaration: str) -> tuple[Variable, list[Variable]]:
    head, parameters = declaration.removesuffix(")").split("(")
    arguments = [] if parameters == "void" else [variables(part)[0] for part in parameters.split(",")]
    return variables(head)[0], arguments


class Spelling(NamedTuple):
    dummy: str
    value: str


def other_spelling(argument: Variable) -> Spelling | None:
    """How Fortran programs usually hold an argument, where that is not C's way."""
    if argument.base == "int64_t" and not argument.stars:
        return Spelling("integer(c_int32_t), value", f"int({argument.name}, c_int64_t)")
    if argument.base == "CUstream_st":
        return Spelling("integer(c_int64_t), value", f"transfer({argument.name}, c_null_ptr)")
    return None


def statements(header: str) -> list[str]:
    """What a header declares for C, without its inline functions."""
    text = (INCLUDE / f"{header}.h").read_text()
    text = re.sub(r"#ifndef BATCHLAS_DETAIL_KERNELS.*?#endif", "", text, flags=re.S)
    text = re.sub(r"/\*.*?\*/|#ifdef __cplusplus.*?#e(ndif|lse)", "", text.replace("\\\n", ""), flags=re.S)
    text = re.sub(r"^#.*", "", text, flags=re.M)
    text = re.sub(r"^(static inline|BATCHLAS_INLINE)([^\n]*\}$|.*?^\})", "", text, flags=re.S | re.M)
    return [" ".join(statement.split()) for statement in re.findall(r"((?:[^;{]|\{[^}]*\})+);", text)]


def wrapped(line: str) -> list[str]:
    return [" &\n".join(textwrap.wrap(line, 110, subsequent_indent=" " * 12))]


class Translator:
    def __init__(self) -> None:
        self.types = dict(BASIC_TYPES)
        self.structs: dict[str, str] = {}
        self.procedures: list[str] = []

    def type_of(self, variable: Variable) -> Type:
        if variable.stars:
            return FUNCTION_POINTER if variable.base.endswith("_function") else POINTER
        if variable.base not in self.types:
            raise ValueError(f"the type {variable.base}")
        return self.types[variable.base]

    def enum(self, name: str | None, body: str) -> list[str]:
        if name:
            self.types[name] = ENUM
        constants = [f"        enumerator :: {constant.strip()}" for constant in body.split(",")]
        return ["    enum, bind(c)", *constants, "    end enum"]

    def struct(self, name: str, body: str) -> list[str]:
        self.types[name] = Type(f"type({name})", f"{name}()")
        self.structs[name] = body
        lines = [f"    type, bind(c) :: {name}"]
        for field in (field for part in body.split(";")[:-1] for field in variables(part)):
            kind = self.type_of(field)
            declarator = field.name.replace("[", "(").replace("]", ")")
            lines.append(f"        {kind.name} :: {declarator} = {kind.zero}")
        return [*lines, "    end type"]

    def dummy(self, argument: Variable) -> str:
        # An array of offsets or of pointers may be in device memory, so it goes by its address.
        if (
            not argument.stars
            or (argument.stars == 1 and argument.base in OPAQUE_TYPES)
            or argument.name == "offsets"
            or (argument.base, argument.stars) == ("void", 2)
            or argument.base.endswith("_function")
        ):
            return f"{self.type_of(argument).name}, value"
        target = self.type_of(argument._replace(stars=argument.stars - 1)).name
        optional = ", optional" if argument.base.endswith(("_options", "_layout")) else ""
        return f"{target}, intent({'in' if argument.const else 'inout'}){optional}"

    def procedure(self, name: str, result: Variable, dummies: dict[str, str], value: str) -> None:
        self.procedures += [
            "",
            *wrapped(f"    {self.type_of(result).name} function {name}({', '.join(dummies)})"),
            *(f"        {dummy} :: {argument}" for argument, dummy in dummies.items()),
            *wrapped(f"        {name} = {value}"),
            "    end function",
        ]

    def generic(self, result: Variable, arguments: list[Variable], specific: list[str]) -> list[str]:
        """Gives the function's name also to a wrapper for each choice of its arguments' spellings."""
        spellings = [filter(None, (Spelling(self.dummy(a), a.name), other_spelling(a))) for a in arguments]
        names = []
        for number, choice in enumerate(list(itertools.product(*spellings))[1:], 1):
            names.append(f"{result.name}_{number}")
            dummies = {a.name: spelling.dummy for a, spelling in zip(arguments, choice, strict=True)}
            self.procedure(names[-1], result, dummies, f"{result.name}({', '.join(s.value for s in choice)})")
        return [
            f"    interface {result.name}",
            *specific,
            *(wrapped(f"        module procedure {', '.join(names)}") if names else []),
            "    end interface",
            *(wrapped(f"    private :: {', '.join(names)}") if names else []),
        ]

    def inline(self, declaration: str, value: str) -> list[str]:
        result, arguments = signature(declaration)
        self.procedure(result.name, result, {a.name: self.dummy(a) for a in arguments}, value)
        return self.generic(result, arguments, [f"        module procedure {result.name}"])

    def function(self, result: Variable, arguments: list[Variable]) -> list[str]:
        # batchlas.f90 gives the plain name to a wrapper that takes or returns a Fortran string.
        name = result.name + ("_c" if any(x.base == "char" for x in (result, *arguments)) else "")
        has_result = result.base != "void" or result.stars > 0
        kind = "function" if has_result else "subroutine"
        names = ", ".join(argument.name for argument in arguments)
        lines = wrapped(f'        {kind} {name}({names}) bind(c, name="{result.name}")')
        lines.append("            import")
        groups: dict[str, list[str]] = {}
        for argument in arguments:
            shape = "(*)" if argument.base == "char" else ""
            groups.setdefault(self.dummy(argument), []).append(argument.name + shape)
        lines += [f"            {dummy} :: {', '.join(group)}" for dummy, group in groups.items()]
        if has_result:
            lines.append(f"            {self.type_of(result).name} :: {name}")
        return [*lines, f"        end {kind}"]

    def header(self, header: str) -> list[str]:
        declarations: list[str] = []
        functions: list[str] = []
        generics: list[str] = []
        for statement in statements(header):
            if match := re.fullmatch(r"(?:typedef )?enum (\w+ )?\{(.*)\} ?(\w+)?", statement):
                declarations += self.enum(match[3], match[2])
            elif match := re.fullmatch(r"typedef struct \w+ \{(.*)\} (\w+)", statement):
                declarations += [] if match[2] in SKIPPED_STRUCTS else self.struct(match[2], match[1])
            elif (match := re.fullmatch(r"typedef (\w+) (.*)", statement)) and match[1] in self.structs:
                for alias in match[2].split(", "):
                    declarations += self.struct(alias, self.structs[match[1]])
            elif statement.startswith("typedef") and statement.endswith(")"):
                continue  # a callback, which Fortran passes with c_funloc
            elif statement.endswith(")"):
                result, arguments = signature(statement)
                specific = self.function(result, arguments)
                if any(map(other_spelling, arguments)):
                    generics += self.generic(result, arguments, specific)
                else:
                    functions += specific
            elif statement.split()[-1] not in OPAQUE_TYPES:
                raise ValueError(f"the statement `{statement}`")
        interface = ["    interface", *functions, "    end interface"] if functions else []
        return ["", f"    ! {header}.h", *declarations, *interface, *generics]


def module() -> str:
    for path in sorted(INCLUDE.glob("*.h")):
        if path.stem not in HEADERS + LEFT_OUT:
            sys.exit(f"{path.name} is new: add it to HEADERS or LEFT_OUT in {__file__}, and run that script.")
    lines = [
        "! The C interface, name for name. generate.py writes this file from the headers, which document it.",
        "module batchlas_c",
        f"    use, intrinsic :: iso_c_binding, only: &\n        {BORROWED}",
        "    implicit none",
        f"    private :: {BORROWED}",
    ]
    translator = Translator()
    for header in HEADERS:
        try:
            lines += translator.header(header)
        except ValueError as error:
            sys.exit(f"{header}.h has {error}, which {__file__} cannot translate: teach it, and run it.")
    lines += ["", "    ! The inline functions"]
    for declaration, value in INLINE.items():
        lines += translator.inline(declaration, value)
    return "\n".join([*lines, "", "contains", *translator.procedures, "end module", ""])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    check = parser.parse_args().check
    wanted = module()
    if not check:
        OUTPUT.write_text(wanted)
    elif (found := OUTPUT.read_text()) != wanted:
        changes = difflib.unified_diff(found.splitlines(True), wanted.splitlines(True), OUTPUT.name, "headers")
        sys.exit(f"{''.join(changes)}{OUTPUT.name} is out of step with the C headers: run {__file__}.")


if __name__ == "__main__":
    main()
