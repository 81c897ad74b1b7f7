//! What an author reads when a template is wrong.

use fumehood_worker::{ErrorKind, Template};
use serde_json::json;

use crate::support::worker;

async fn assert_each_fails(kind: ErrorKind, cases: &[(&str, u32, &str)]) {
    let (worker, mut wrong) = (worker(), Vec::new());
    let context = json!({ "user": { "name": "Al", "boss": null }, "rows": [{ "name": "a", "cost": null }, { "name": "b", "cost": 1 }] });
    for &(source, line, detail) in cases {
        let result = worker.render(&Template::new(source), &context).await;
        let found = result.map(|rendered| rendered.output).map_err(|error| {
            (
                error.kind(),
                error.line(),
                error.detail().unwrap_or_default().to_owned(),
            )
        });
        if !matches!(&found, Err(error) if (error.0, error.1) == (kind, Some(line)) && error.2.contains(detail))
        {
            wrong.push(format!("{source:?} gives {found:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[tokio::test]
async fn a_block_that_is_left_open_is_named_with_its_line() {
    let cases = [
        (
            "{% for r in rows %}\n{% if r %}\n{% endfor %}",
            3,
            "the `if` on line 2 is still open: add `{% endif %}` before this `endfor`",
        ),
        (
            "\n{% for r in rows %}\n{% if r %}{% endif %}\n",
            2,
            "the `for` on line 2 is still open: add `{% endfor %}`",
        ),
        (
            "{% if a %}\n{% for r in rows %}{% elif b %}{% endif %}",
            2,
            "the `for` on line 2 is still open",
        ),
        (
            "{% if a %}\n{% else %}",
            1,
            "the `if` on line 1 is still open",
        ),
        (
            "{% set a = 1 %}\n{% set b | indent(width=2) %}\n{{ a }}",
            2,
            "the `set` on line 2 is still open",
        ),
        (
            "{% macro m() %}\n{% call m() %}{% endmacro %}",
            2,
            "the `call` on line 2",
        ),
        (
            "{% block a %}\n{% raw %}{% if %}{% endraw %}",
            1,
            "the `block` on line 1",
        ),
        (
            "{% if a %}\n{% endfor %}",
            2,
            "the open block is the `if` on line 1",
        ),
        ("a\n{% endif %}", 2, "`endif` has no `if`"),
        ("{% if a %}\n{% end %}", 2, "the `if` on line 1"),
        ("{% if a %}\n{% elseif b %}{% endif %}", 2, "write `elif`"),
        ("{% if a %}\n{% else if b %}{% endif %}", 2, "write `elif`"),
        ("{% if a %}\n{{ a b }}", 2, "unexpected identifier"),
        ("a\n{{ user.name }\nb", 2, "this `{{` is never closed"),
        ("a\n{{ user.name", 2, "this `{{` is never closed"),
        ("{# a #}\n{# b\n\n", 2, "this `{#` is never closed"),
        (
            "{{ 1 -}}\n{# a\n#}{% raw %}\n\n",
            3,
            "this `raw` is never closed",
        ),
    ];
    assert_each_fails(ErrorKind::Syntax, &cases).await;
}

#[tokio::test]
async fn a_character_that_an_editor_put_in_is_named() {
    let cases = [
        ("“a”\n{{ x|default(“b”) }}", 2, "“ is a curly quote"),
        ("{% if x == ‘a’ %}{% endif %}", 1, "‘ is a curly quote"),
        ("{{ x|default('a’) }}\nit's", 1, "’ is a curly quote"),
        ("{{ 'it’s' b }}", 1, "unexpected identifier"),
        ("{{\u{a0}x }}", 1, "U+00A0"),
        ("{% if x &gt; 1 %}{% endif %}", 1, "`&gt;`"),
        ("\n{{ 'C:\\users' }}", 2, "for a backslash"),
        ("\n{{ 'C:\\Users' }}", 2, "for a backslash"),
    ];
    assert_each_fails(ErrorKind::Syntax, &cases).await;
}

#[tokio::test]
async fn a_habit_from_another_language_is_answered() {
    let cases = [
        (
            "{% if {{ n }} > 1 %}{% endif %}",
            1,
            "write `n` for `{{ n }}`",
        ),
        ("{% if n = 3 %}{% endif %}", 1, "write `==`"),
        (
            "{% if a %}{% else %}\n{% elif b %}{% endif %}",
            2,
            "`else` must be the last branch",
        ),
        ("{% set user['a'] = 1 %}", 1, "map.update("),
    ];
    assert_each_fails(ErrorKind::Syntax, &cases).await;
}

#[tokio::test]
async fn a_misspelled_attribute_is_named() {
    let named = "the attribute `nmae` is undefined: did you mean `name`?";
    let cases = [
        ("\n{{ rows|map(attribute='nmae')|join }}", 2, named),
        ("{{ rows|map(attribute='nmae')|list|length }}", 1, named),
        (
            "{% for r in rows|sort(attribute='nmae') %}{% endfor %}",
            1,
            named,
        ),
        ("{{ rows|selectattr('nmae')|list }}", 1, named),
        ("{{ rows|rejectattr('nmae', 'eq', 'a')|list }}", 1, named),
        (
            "{{ rows|selectattr('names')|list }}",
            1,
            "`|selectattr('names', 'defined')`",
        ),
        (
            "{% for k, v in user.items %}{% endfor %}",
            1,
            "write `items()`",
        ),
        ("{{ rows|groupby('nmae')|length }}", 1, named),
        (
            "{{ rows|sum(attribute='price') }}",
            1,
            "`price` is undefined",
        ),
        (
            "{{ rows|sort(attribute='price')|length }}",
            1,
            "`price` is undefined",
        ),
        (
            "{{ rows|selectattr('price', 'eq', 1)|list }}",
            1,
            "`price` is undefined",
        ),
        (
            "{{ user.Name }}",
            1,
            "`user.Name` is undefined: did you mean `name`?",
        ),
        ("{{ user|attr('name') }}", 1, "write `['name']`"),
    ];
    assert_each_fails(ErrorKind::MissingValue, &cases).await;
}

#[tokio::test]
async fn the_expression_that_was_null_is_named() {
    let named = "`user.boss` is null";
    let cases = [
        ("{{ user.boss + 1 }}", 1, named),
        ("{{ 1 < user.boss }}", 1, named),
        ("{{ 0 < 1 < user.boss }}", 1, named),
        ("{{ -user.boss }}", 1, named),
        ("\n{% for a in user.boss %}{% endfor %}", 2, named),
        ("{{ user.boss|length }}", 1, named),
        ("{{ user.boss|round(2) }}", 1, named),
        ("{{ user.boss|truncate }}", 1, named),
        ("{{ user.boss|pluralize }}", 1, named),
        ("{{ user.boss.upper() }}", 1, named),
        ("{{ user.boss[:2] }}", 1, named),
        ("{{ 'a' in user.boss }}", 1, named),
        ("{{ user.boss is odd }}", 1, named),
        ("{{ range(user.boss) }}", 1, named),
        ("{{ '%.2f' % user.boss }}", 1, named),
        ("{{ '%s %.2f' % (1, user.boss) }}", 1, named),
        ("{{ '{:.2f}'.format(user.boss) }}", 1, named),
        ("{% set a, b = user.boss %}", 1, named),
        ("{{ rows[0].cost * 2 }}", 1, "`rows[0].cost` is null"),
        ("{{ rows|sum(attribute='cost') }}", 1, "`cost` is null"),
        ("{{ rows|sort(attribute='cost') }}", 1, "`cost` is null"),
        (
            "{{ rows|selectattr('cost', 'gt', 0)|list }}",
            1,
            "`cost` is null",
        ),
    ];
    assert_each_fails(ErrorKind::Evaluation, &cases).await;
    assert_each_fails(
        ErrorKind::MissingValue,
        &[("{{ user.boss.name }}", 1, named)],
    )
    .await;
}

#[tokio::test]
async fn what_would_be_a_wrong_result_says_what_to_write() {
    let cases = [
        ("{{ '5' > 3 }}", 1, "`|int`"),
        ("{{ 'No. ' + 1 }}", 1, "`~`"),
        ("{{ user.name.upper }}", 1, "`()`"),
        (
            "{% if rows|selectattr('name', 'eq', 'z') %}{% endif %}",
            1,
            "add `|list` after `|selectattr`",
        ),
        (
            "{% set a = rows|reverse %}{{ a|first }}\n{{ a|first }}",
            2,
            "more than once",
        ),
        (
            "{% set seen = [] %}{% for a in [1, 1]|reject('in', seen) %}{% do seen.append(a) %}{% endfor %}",
            1,
            "add `|list` after `|reject`",
        ),
        (
            "{% set names = rows|select|map(attribute='name') %}{% do rows.pop() %}{{ names|join }}",
            1,
            "to change a list",
        ),
        ("{{ range(3).start }}", 1, "not available"),
        ("{% for k, v in user %}{% endfor %}", 1, "`map.items()`"),
        ("{% set user.name = 1 %}", 1, "`namespace()`"),
        ("{{ 2 ** 200 }}", 1, "too large"),
        ("{{ range(3 / 2) }}", 1, "divide with `//`"),
        ("{{ '1.5'|round }}", 1, "`|float`"),
        ("{{ now() - now() }}", 1, "`now().timestamp() - 3600`"),
        ("{{ 0|dateformat('YYYY-MM-DD') }}", 1, "'%Y-%m-%d'"),
        (
            r"{{ 'aa'|regex_search('(a*)*', '\\1') }}",
            1,
            "can match nothing",
        ),
        (r"{{ '1'|regex_replace('(\d)', '\1') }}", 1, r"'\\1'"),
        (r"{{ 'a'|regex_search('\ba') }}", 1, "each backslash twice"),
        (
            "{{ 'aa'|regex_search('(a)\\\\1') }}",
            1,
            "backreferences are not supported",
        ),
        ("{{ 'ab'|regex_search('a(?=b)') }}", 1, "look-around"),
    ];
    assert_each_fails(ErrorKind::Evaluation, &cases).await;
}

#[tokio::test]
async fn a_number_that_jinja2_cannot_read_is_an_error() {
    assert_each_fails(ErrorKind::Syntax, &[("{{ rows.0_1 }}", 1, "`0_`")]).await;
}
