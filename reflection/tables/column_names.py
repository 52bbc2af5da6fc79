"""What people call the columns. Each role lists its names in tiers, and an earlier tier wins."""

import re
import unicodedata

_ANSWER = "answer,답변,답,응답,回答,答案,antwort,réponse,respuesta,resposta,คำตอบ"
_NAMES = {
    "question": (
        "question,질문,문제,문의,质问,问题,問題,質問,frage,pregunta,pergunta,domanda,vraag,вопрос,คำถาม,"
        "question text,user question,customer question",
        "prompt,input,query,instruction,프롬프트,입력,user input,user prompt",
        "q,task,problem,request,message",
    ),
    "expected": (
        "expected,expected answer,expected output,expected response,expected result,correct answer,"
        "정답,기대 답변,예상 답변,모범 답안,正解,标准答案,参考答案,erwartet,attendu,เฉลย",
        "reference,reference answer,ground truth,gold,gold answer,target,ideal,solution",
        _ANSWER,
        "a",
    ),
    "context": ("context,맥락,문맥,컨텍스트,上下文,背景,kontext,contexte,contexto", "passage,background"),
    "checks": ("checks,check,검사",),
    "draft": ("draft,response,output,completion,reply,model answer,model output,초안", _ANSWER),
    "label": ("label,라벨,레이블,标签,ラベル", "good,verdict,decision,rating,grade,평가"),
}
_OTHERS = "id,no,key,output 1,output 2,category,topic,note"
_REMARK = re.compile(r"[(\[].*?[)\]]")


def plain(name: str) -> str:
    """The same for “Expected_Answers”, “expected answer:” and “Expected answer (EUR)”."""
    folded = _REMARK.sub("", unicodedata.normalize("NFKC", name[:200]).casefold())
    return "".join(char for char in folded if unicodedata.category(char)[0] in "LMN").removesuffix("s")


TIERS = {role: [set(map(plain, tier.split(","))) for tier in tiers] for role, tiers in _NAMES.items()}
_KNOWN = set(map(plain, _OTHERS.split(","))).union(*(tier for tiers in TIERS.values() for tier in tiers))


def is_known(name: str) -> bool:
    return len(name) <= 60 and plain(name) in _KNOWN


def is_question(name: str) -> bool:
    return len(name) <= 60 and any(plain(name) in tier for tier in TIERS["question"])
