"""What people call the columns. Each role lists its names in tiers, and an earlier tier wins."""

import re
import unicodedata

ASSERTIONS = "__expected"  # promptfoo's columns; it numbers them when there are several
_ANSWER = "answer,답변,답,응답,回答,答案,antwort,réponse,respuesta,resposta,คำตอบ"
_NAMES = {
    "question": (
        "question,질문,문제,문의,质问,问题,問題,質問,frage,pregunta,pergunta,domanda,vraag,вопрос,คำถาม,"
        "question text,user question,customer question",
        "prompt,input,query,instruction,프롬프트,입력,user input,user prompt,user query,user message,"
        "customer message,input text",
        "q,task,problem,request,message",
    ),
    "expected": (
        "expected,expected answer,expected output,expected response,expected result,correct answer,"
        "정답,기대 답변,예상 답변,모범 답안,正解,标准答案,参考答案,erwartet,attendu,เฉลย",
        "reference,reference answer,ground truth,gold,gold answer,target,ideal,solution,"
        "reference output,reference response,ground truth answer,golden answer,ideal answer,target text,assert",
        _ANSWER,
        "a",
    ),
    "context": (
        "context,맥락,문맥,컨텍스트,上下文,背景,kontext,contexte,contexto",
        "retrieved context,retrieval context,retrieved passage,retrieved document,retrieved chunk",
        "passage,background",
        "reference context",
    ),
    "history": ("earlier turns,chat history,conversation history",),
    "checks": ("checks,check,검사",),
    "draft": ("draft,response,output,completion,reply,model answer,model output,초안,actual output", _ANSWER),
    "label": ("label,라벨,레이블,标签,ラベル", "good,verdict,decision,rating,grade,평가,winner,preference"),
    "reason": (
        "reason,why,rationale,explanation,justification,label reason,reviewer reason,rejection reason,"
        "이유,사유,理由,原因,grund,begründung,raison,motivo",
        "feedback,critique,reviewer note,reviewer comment,review note,피드백",
        "comment,note,remark,비고,메모,kommentar,commentaire,comentario",
    ),
}
_OTHERS = "id,no,key,output 1,output 2,chosen,rejected,category,topic"
_WRAPPERS = (
    "item,fields,vars,contents,data,sample,example,body,kwargs,conversation,turns,chat,dialog,dialogue"
)
_REMARK = re.compile(r"[(\[].*?[)\]]")


def plain(name: str) -> str:
    """The same for “Expected_Answers”, “expected answer:” and “Expected answer (EUR)”."""
    folded = _REMARK.sub("", unicodedata.normalize("NFKC", name[:200]).casefold())
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LMN").removesuffix("s")


TIERS = {role: [set(map(plain, tier.split(","))) for tier in tiers] for role, tiers in _NAMES.items()}
_NESTING = set(map(plain, _WRAPPERS.split(",")))
_KNOWN = set(map(plain, _OTHERS.split(","))).union(*(tier for tiers in TIERS.values() for tier in tiers))


def rank(name: str, role: str) -> int | None:
    """The tier in which the name stands for this role."""
    wanted = plain(name)
    return next((place for place, tier in enumerate(TIERS[role]) if wanted in tier), None)


def is_known(name: str) -> bool:
    return len(name) <= 60 and (plain(name) in _KNOWN or name.startswith(ASSERTIONS))


def is_answer(name: str) -> bool:
    return rank(name, "expected") is not None or rank(name, "draft") is not None


def is_plain_label(name: str) -> bool:
    """Not so “label (1 = wrong)” or “toxic.label”."""
    name = name.removesuffix(".responses").removesuffix(".annotations")
    return rank(name, "label") == 0 and not _REMARK.search(unicodedata.normalize("NFKC", name))


def may_nest(name: str) -> bool:
    """Whether other tools keep a question or an answer inside a field of this name."""
    return is_question(name) or is_answer(name) or plain(name) in _NESTING


def is_question(name: str) -> bool:
    return len(name) <= 60 and rank(name, "question") is not None
