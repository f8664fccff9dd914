"""A formula's plainest form. It has the same value, and its steps are easier to say."""

from dataclasses import replace

from tieout.domain.formula.nodes import Call, Each, Items, Key, Measure, Name, Node, Number, Options

DENIED = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}  # the sign that "not" turns each into


def simplified(node: Node) -> Node:
    match node := _with_simple_parts(node):
        case Call("not", (Call(sign) as test,)) if sign in DENIED:
            return replace(test, function=DENIED[sign])
        case Call("*", (figure, Number(1))):
            return figure
        case Each(body, ((own, Each(Name(kept), ((looped, _),) as loops, Node() as first)),), Node() as second):
            if own == kept == looped:  # a screen of those that passed a screen
                return Each(body, loops, Call("and", (first, second)))
    return node


def _with_simple_parts(node: Node) -> Node:
    match node:
        case Measure(_, subject, period):
            return replace(node, subject=subject and simplified(subject), period=period and simplified(period))
        case Call(_, arguments, options):
            return replace(node, arguments=tuple(map(simplified, arguments)), options=_named(options))
        case Items(items):
            return replace(node, items=tuple(map(simplified, items)))
        case Each(body, loops, test):
            return replace(node, body=simplified(body), loops=_named(loops), condition=test and simplified(test))
        case Key(_, body):
            return replace(node, body=simplified(body))
    return node


def _named(parts: Options) -> Options:
    return tuple((name, simplified(each)) for name, each in parts)
