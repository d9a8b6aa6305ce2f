"""Queries whose SQL is worked out once, for the few that every move makes.

Django takes longer to turn a queryset into SQL than the database takes to answer it, and that was
a third of the cost of a move. This reaches into the ORM, so keep it to what a profile shows is hot.
"""

from collections.abc import Mapping
from copy import copy
from functools import cache
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Expression, Model, QuerySet
from django.db.models.sql import UpdateQuery

Row = TypeVar("Row")
# The lookups of a filter, each with whether its value is None, which makes other SQL.
Shape = tuple[tuple[str, bool], ...]

_selects: WeakKeyDictionary[QuerySet[Any, Any], dict[Shape, Any]] = WeakKeyDictionary()


def select(rows: QuerySet[Any, Row], **where: object) -> list[Row]:
    """`list(rows.filter(**where))`. Give a constant queryset, and fields of its own model."""
    known, shape = _selects.setdefault(rows, {}), _shape(where)
    if shape not in known:
        template = rows.filter(**_blanks(rows.model, shape))
        compiler = template.query.get_compiler(DEFAULT_DB_ALIAS)
        known[shape] = template, compiler, compiler.as_sql()
    template, compiler, (sql, parameters) = known[shape]

    # Copies, because other threads share the originals.
    compiler, queryset = copy(compiler), template._chain()
    compiler.connection = connections[DEFAULT_DB_ALIAS]
    compiler.as_sql = lambda: (sql, _filled(parameters, where))
    queryset.query.get_compiler = lambda *args, **kwargs: compiler
    return list(queryset)


def update(model: type[Model], where: Mapping[str, object], **values: object) -> int:
    """`model.filter(**where).update(**values)`, with plain values."""
    sql, parameters = _update_sql(model, _shape(where), tuple(values))
    settings = {f"={name}": value for name, value in values.items()}
    with connection.cursor() as cursor:
        cursor.execute(sql, _filled(parameters, {**where, **settings}))
        return int(cursor.rowcount)


@cache
def _update_sql(model: type[Model], shape: Shape, names: tuple[str, ...]) -> Any:
    query: Any = model._base_manager.filter(**_blanks(model, shape)).query.chain(UpdateQuery)
    query.add_update_values({name: _Blank(model, name, key=f"={name}") for name in names})
    return query.get_compiler(DEFAULT_DB_ALIAS).as_sql()


class _Blank(Expression):
    """Stands among the parameters until its value is known."""

    def __init__(self, model: type[Model], lookup: str, key: str) -> None:
        name = lookup.partition("__")[0]
        self.key = key
        field: Any = model._meta.pk if name == "pk" else model._meta.get_field(name)
        self.target = field
        super().__init__(self.target.target_field if self.target.is_relation else self.target)

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


def _shape(where: Mapping[str, object]) -> Shape:
    return tuple((lookup, value is None) for lookup, value in where.items())


def _blanks(model: type[Model], shape: Shape) -> dict[str, _Blank | None]:
    return {lookup: None if is_none else _Blank(model, lookup, lookup) for lookup, is_none in shape}


def _filled(parameters: tuple[Any, ...], values: Mapping[str, object]) -> list[Any]:
    database = connections[DEFAULT_DB_ALIAS]
    return [
        part.target.get_db_prep_save(values[part.key], database)
        if isinstance(part, _Blank)
        else part
        for part in parameters
    ]
