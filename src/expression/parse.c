/* From loosest to tightest: or, and, not, comparisons, + -, * / and units, signs, ^. */
#include "expression/parse.h"

#include "support/lookalike.h"
#include "support/number.h"
#include "support/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

enum {
    DEEPEST_NESTING = 200
};

enum level {
    LOOSEST,
    OR = LOOSEST,
    AND,
    NOT,
    COMPARISON,
    SUM,
    PRODUCT,
    SIGN,
    POWER
};

#define MINUS_SIGN "\u2212"
#define DEGREE_SIGN "\u00b0"

/* A longer spelling comes before its prefix. */
static const struct infix {
    const char *spelling;
    tt_operation operation;
    enum level level;
} infixes[] = {
    {"or", TT_OR, OR},
    {"and", TT_AND, AND},
    {"<=", TT_AT_MOST, COMPARISON},
    {">=", TT_AT_LEAST, COMPARISON},
    {"==", TT_EQUAL, COMPARISON},
    {"!=", TT_UNEQUAL, COMPARISON},
    {"\u2264", TT_AT_MOST, COMPARISON},
    {"\u2265", TT_AT_LEAST, COMPARISON},
    {"\u2260", TT_UNEQUAL, COMPARISON},
    {"<", TT_LESS, COMPARISON},
    {">", TT_GREATER, COMPARISON},
    {"+", TT_ADD, SUM},
    {"-", TT_SUBTRACT, SUM},
    {MINUS_SIGN, TT_SUBTRACT, SUM},
    {"**", TT_POWER, POWER},
    {"^", TT_POWER, POWER},
    {"*", TT_MULTIPLY, PRODUCT},
    {"\u00d7", TT_MULTIPLY, PRODUCT},
    {"\u00b7", TT_MULTIPLY, PRODUCT},
    {"\u22c5", TT_MULTIPLY, PRODUCT},
    {"/", TT_DIVIDE, PRODUCT},
};

typedef struct parser {
    const char *at;
    tt_place place; /* of `at` */
    int depth;
    const char *after_number; /* where the latest number or bracket ended */
    tt_term *last;
    const tt_term **name_link;
    tt_syntax *syntax;
    tt_own_names names;
    tt_arena *arena;
    tt_error *error;
} parser;

static bool starts_with(const char *text, const char *prefix)
{
    return *text == *prefix && strncmp(text, prefix, strlen(prefix)) == 0;
}

/* Any character beyond ASCII that has no other meaning is a letter, so Greek names work. */
static bool is_letter(const char *at)
{
    if ((unsigned char)*at >= 0x80)
        return !tt_lookalike_at(at);
    return *at == '_' || ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z');
}

static size_t name_length(const char *at)
{
    size_t length = 0;
    while (is_letter(at + length) || (length > 0 && isdigit((unsigned char)at[length])))
        length++;
    return length;
}

bool tt_is_name(const char *text)
{
    return *text && name_length(text) == strlen(text) && strcmp(text, "and") != 0 &&
           strcmp(text, "or") != 0 && strcmp(text, "not") != 0;
}

static size_t space_length(const char *at)
{
    const tt_lookalike *odd = tt_lookalike_at(at);
    if (odd)
        return *odd->replacement == ' ' ? strlen(odd->spelling) : 0;
    return *at && strchr(" \t\r\n", *at);
}

/* An editor may have curled the apostrophe. */
static size_t prime_length(const char *at)
{
    static const char *const primes[] = {"'", "\u2019", "\u2032"};
    for (size_t i = 0; i < TT_COUNT(primes); i++)
        if (starts_with(at, primes[i]))
            return strlen(primes[i]);
    return 0;
}

/* Moves on by some bytes, and then past any space. */
static void skip(parser *p, size_t bytes)
{
    const char *end = p->at + bytes;
    while (space_length(end) > 0)
        end += space_length(end);
    for (; p->at < end && p->place.column > 0; p->at++) {
        p->place.line += *p->at == '\n';
        p->place.column = *p->at == '\n' ? 1 : p->place.column + !tt_continues_character(*p->at);
    }
    p->at = end;
}

static bool sees(const parser *p, const char *spelling)
{
    return starts_with(p->at, spelling) &&
           (!is_letter(spelling) || name_length(p->at) == strlen(spelling));
}

static bool accept(parser *p, const char *spelling)
{
    const bool seen = sees(p, spelling);
    if (seen)
        skip(p, strlen(spelling));
    return seen;
}

static tt_status unexpected(const parser *p, const char *expected)
{
    if (!*p->at)
        return tt_fail_at(p->error, p->place, "expected %s, but the expression ends", expected);
    const tt_lookalike *odd = tt_lookalike_at(p->at);
    if (odd)
        return tt_fail_at(p->error, p->place, "expected %s, not %s", expected, odd->fault);
    size_t length = name_length(p->at);
    for (length += length == 0; tt_continues_character(p->at[length]);)
        length++;
    return tt_fail_at(p->error, p->place, "expected %s, not '%.*s'", expected, (int)length, p->at);
}

static tt_status emit(parser *p, tt_term term)
{
    tt_term *added = tt_arena_alloc(p->arena, 1, sizeof *added);
    if (!added)
        return tt_fail_memory(p->error);
    *added = term;
    *(p->last ? &p->last->next : &p->syntax->first) = added;
    p->last = added;
    if (term.kind == TT_TERM_NAME || term.kind == TT_TERM_INDEXED) {
        *p->name_link = added;
        p->name_link = &added->next_name;
    }
    p->syntax->count++;
    return TT_OK;
}

static tt_status emit_operator(parser *p, tt_operation operation, tt_place place)
{
    return emit(p, (tt_term){.kind = TT_TERM_OPERATOR,
                             .operation = operation,
                             .operands = tt_operation_forms[operation].operands,
                             .place = place});
}

static tt_status parse_level(parser *p, enum level level);

static tt_status parse_nested(parser *p, enum level level)
{
    if (++p->depth > DEEPEST_NESTING)
        return tt_fail_at(p->error, p->place,
                          "the expression is nested more than %d deep, which is the limit",
                          DEEPEST_NESTING);
    TT_TRY(parse_level(p, level));
    p->depth--;
    return TT_OK;
}

/* What is left over where an operator or the end could have been. */
static tt_status stray(const parser *p)
{
    if (*p->at == ')')
        return tt_fail_at(p->error, p->place, "this ')' closes no '('");
    if (*p->at == ']')
        return tt_fail_at(p->error, p->place, "this ']' closes no '['");
    if (*p->at == ',' && isdigit((unsigned char)p->at[1]))
        return tt_fail_at(p->error, p->place,
                          "stray ','; write decimals with a point, and thousands with no mark");
    if (*p->at == '=')
        return tt_fail_at(p->error, p->place,
                          "stray '='; leave out any 'NAME =', and compare with '=='");
    return unexpected(p, "an operator such as '*'");
}

static tt_status close_bracket(parser *p, tt_place opened)
{
    if (!*p->at)
        return tt_fail_at(p->error, opened, "this '(' is never closed");
    return accept(p, ")") ? TT_OK : stray(p);
}

/* Reads an expression that is kept apart from the terms around it. */
static tt_status parse_apart(parser *p, tt_syntax **part)
{
    tt_syntax *outer = p->syntax;
    tt_term *last = p->last;
    if ((p->syntax = *part = tt_arena_alloc(p->arena, 1, sizeof **part)) == NULL)
        return tt_fail_memory(p->error);
    p->last = NULL;
    TT_TRY(parse_nested(p, LOOSEST));
    p->syntax = outer;
    p->last = last;
    return TT_OK;
}

static tt_status parse_arguments(parser *p, tt_term *term)
{
    const tt_syntax **link = &term->arguments;
    term->kind = strcmp(term->name, "sum") == 0 ? TT_TERM_SUM : TT_TERM_CALL;
    do {
        tt_syntax *part = NULL;
        TT_TRY(term->kind == TT_TERM_SUM ? parse_apart(p, &part) : parse_nested(p, LOOSEST));
        term->operands += part == NULL;
        *link = part;
        link = part ? &part->next : link;
    } while (accept(p, ","));
    return TT_OK;
}

/* Takes so many bytes as a name, and a prime after them as _dot. */
static tt_status take_word(parser *p, size_t length, const char **word)
{
    const size_t prime = prime_length(p->at + length);
    *word = prime > 0 ? tt_arena_print(p->arena, "%.*s_dot", (int)length, p->at)
                      : tt_arena_copy(p->arena, p->at, length);
    skip(p, length + prime);
    return *word ? TT_OK : tt_fail_memory(p->error);
}

static tt_status parse_index(parser *p, tt_term *term, tt_place opened)
{
    term->kind = TT_TERM_INDEXED;
    term->operands = 1;
    TT_TRY(parse_nested(p, LOOSEST));
    if (!*p->at)
        return tt_fail_at(p->error, opened, "this '[' is never closed");
    if (*p->at != ']')
        return unexpected(p, "']' after one index");
    p->at++;
    p->place.column += p->place.column > 0;
    return take_word(p, *p->at == '_' ? name_length(p->at) : 0, &term->ending);
}

static tt_status parse_name(parser *p)
{
    tt_term term = {.kind = TT_TERM_NAME, .place = p->place};
    TT_TRY(take_word(p, name_length(p->at), &term.name));
    const tt_place opened = p->place;
    if (accept(p, "[")) {
        TT_TRY(parse_index(p, &term, opened));
    } else if (accept(p, "(")) {
        TT_TRY(parse_arguments(p, &term));
        TT_TRY(close_bracket(p, opened));
    }
    return emit(p, term);
}

/* 1e-3 with a typeset minus. It is read again as one number, and so rounded only once. */
static tt_status take_typeset_exponent(parser *p, size_t *length, double *number)
{
    const char *mark = p->at + *length;
    if ((*mark | 0x20) != 'e' || !starts_with(mark + 1, MINUS_SIGN))
        return TT_OK;
    const char *digits = mark + 1 + strlen(MINUS_SIGN);
    const size_t count = strspn(digits, "0123456789");
    const char *plain =
        tt_arena_print(p->arena, "%.*se-%.*s", (int)*length, p->at, (int)count, digits);
    if (!plain)
        return tt_fail_memory(p->error);
    if (tt_number_read(plain, number) == strlen(plain))
        *length = (size_t)(digits + count - p->at);
    return TT_OK;
}

static tt_status parse_number(parser *p)
{
    tt_term term = {.kind = TT_TERM_NUMBER, .place = p->place};
    size_t length = tt_number_read(p->at, &term.number);
    if (length == 0)
        return unexpected(p, "a number, a name or '('");
    TT_TRY(take_typeset_exponent(p, &length, &term.number));
    if (isinf(term.number))
        return tt_fail_at(p->error, p->place, "%.*s is too large a number", (int)length, p->at);
    skip(p, length);
    p->after_number = p->at;
    return emit(p, term);
}

static tt_status parse_operand(parser *p)
{
    const tt_place place = p->place;
    if (accept(p, "not")) {
        TT_TRY(parse_nested(p, NOT));
        return emit_operator(p, TT_NOT, place);
    }
    if (accept(p, "-") || accept(p, MINUS_SIGN)) {
        TT_TRY(parse_nested(p, SIGN));
        return emit_operator(p, TT_NEGATE, place);
    }
    if (accept(p, "+"))
        return parse_nested(p, SIGN);
    if (accept(p, "(")) {
        TT_TRY(parse_nested(p, LOOSEST));
        TT_TRY(close_bracket(p, place));
        p->after_number = p->at;
        return TT_OK;
    }
    return is_letter(p->at) ? parse_name(p) : parse_number(p);
}

/* An angle's unit multiplies any value before it, as if a '*' stood between them. Any other unit
 * follows a number or a bracket, so that a missing operator between names is still noticed. */
static tt_status parse_unit(parser *p, bool after_divisor, bool *found)
{
    const tt_place place = p->place;
    const char *start = p->at;
    const bool is_rpm = sees(p, "rpm");
    const bool is_angle = accept(p, "rpm") || accept(p, "deg") || accept(p, DEGREE_SIGN);
    if (is_angle) {
        const char *name = is_rpm ? "rpm" : "deg";
        TT_TRY(emit(p, (tt_term){.kind = TT_TERM_NAME, .name = name, .place = place}));
        TT_TRY(emit_operator(p, TT_MULTIPLY, place));
    }
    tt_term term = {.kind = TT_TERM_UNIT, .operands = 1, .place = place};
    size_t length = 0;
    if (is_angle ? p->at[-1] != ' ' : p->at == p->after_number)
        TT_TRY(tt_read_unit(p->at, is_angle, p->names, place, &term.factor, &length, p->error));
    *found = is_angle || length > 0;
    if (length > 0 && after_divisor && !is_angle)
        return tt_fail_at(p->error, place,
                          "does the unit belong to the divisor or to the quotient? Write "
                          "a/(8 %.*s) or (a/8) %.*s",
                          (int)length, start, (int)length, start);
    skip(p, length);
    return length > 0 ? emit(p, term) : TT_OK;
}

static const struct infix *next_infix(const parser *p)
{
    for (size_t i = 0; i < TT_COUNT(infixes); i++)
        if (sees(p, infixes[i].spelling))
            return &infixes[i];
    return NULL;
}

static tt_status parse_level(parser *p, enum level level)
{
    TT_TRY(parse_operand(p));
    for (bool compared = false, divided = false;;) {
        const tt_place place = p->place;
        bool has_unit = false;
        if (level <= PRODUCT)
            TT_TRY(parse_unit(p, divided, &has_unit));
        if (has_unit)
            continue;
        const struct infix *infix = next_infix(p);
        if (!infix || infix->level < level)
            return TT_OK;
        if (infix->level == COMPARISON && compared)
            return tt_fail_at(p->error, place, "comparisons do not chain; join them with 'and'");
        compared = infix->level == COMPARISON;
        divided = infix->operation == TT_DIVIDE;
        skip(p, strlen(infix->spelling));
        /* Powers group to the right, and all else to the left. */
        TT_TRY(infix->level == POWER ? parse_nested(p, POWER) : parse_level(p, infix->level + 1));
        TT_TRY(emit_operator(p, infix->operation, place));
    }
}

/* Makes all that has been read the argument of one term. */
static tt_status parse_index_clause(parser *p)
{
    tt_term term = {.kind = TT_TERM_WITH, .place = p->place};
    skip(p, strlen(TT_INDEX_CLAUSE));
    TT_TRY(take_word(p, name_length(p->at), &term.name));
    const size_t digits = accept(p, "=") ? tt_number_read(p->at, &term.number) : 0;
    if (digits == 0)
        return unexpected(p, "an index and its value");
    skip(p, digits);
    tt_syntax *whole = tt_arena_alloc(p->arena, 1, sizeof *whole);
    if (!whole)
        return tt_fail_memory(p->error);
    *whole = *p->syntax;
    term.arguments = whole;
    *p->syntax = (tt_syntax){.names = whole->names};
    p->last = NULL;
    return emit(p, term);
}

tt_status tt_parse_among(const char *text, tt_place place, tt_own_names names, tt_arena *arena,
                         tt_syntax *syntax, tt_error *error)
{
    *syntax = (tt_syntax){0};
    parser p = {text, place, .syntax = syntax, .names = names, .arena = arena, .error = error};
    p.name_link = &syntax->names;
    skip(&p, 0);
    TT_TRY(parse_level(&p, LOOSEST));
    if (starts_with(p.at, TT_INDEX_CLAUSE))
        TT_TRY(parse_index_clause(&p));
    return *p.at ? stray(&p) : TT_OK;
}

tt_status tt_parse(const char *text, tt_place place, tt_arena *arena, tt_syntax *syntax,
                   tt_error *error)
{
    return tt_parse_among(text, place, (tt_own_names){0}, arena, syntax, error);
}
