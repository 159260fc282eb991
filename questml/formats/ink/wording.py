"""ink's terms for those of QL in a message. A cure in QL's spelling would mislead: in ink, `<-` is a thread."""

# They apply in this order, and none matches what any of them gives.
PHRASES = {
    r"return with <-": "return with ->->",
    r"end each call with <-": "end each tunnel with ->->",
    r"no <- can be reached": "no ->-> can be reached",
    r"end the game with ===": "end the game with -> END",
    r"come here with <->, or leave with ->.*": "come here with -> name ->, or leave with ->",
    r"chain of \+> steps": "chain of threads",
    r"(inside a|leaves a|no) call\b": r"\1 tunnel",
    r"this call never": "this tunnel never",
    r"a \+ option without a check, or a \* without a label": "a + choice without a condition, or a fallback (* ->)",
    r"an option without a label": "a fallback choice",
    r"option without a label": "fallback choice",
    r"this \{if …\}": "this conditional text",
    r"this \{(?:first|cycle|shuffle) …\}": "this sequence",
    r"use \[(\w+)\] in a check or a text": r"use {\1} in a condition or a text",
    r"^\[(?:visits\(([\w.]+)\)|(\w+))\] took": r"{\1\2} took",
    r"\ban option\b": "a choice",
    r"\boption(s?)\b": r"choice\1",
    r"\b(a|this|the|its) check\b": r"\1 condition",
    r"\b(a|this|the) mark\b": r"\1 label",
    r"\b(a|this|the) station\b": r"\1 knot or stitch",
    r"\b(a|this|the|these) jump(s?)\b": r"\1 divert\2",
}
