"""The words that judges use, as regular expressions over plain text (see `scores.plain`)."""


def _any_of(words: str) -> str:
    return "(?:" + "|".join(sorted(words.split(), key=len, reverse=True)) + ")"


SCORE = _any_of("""
    score rating grade puntuación puntaje calificación pontuação avaliação punteggio voto valutazione
    bewertung punktzahl punkte beoordeling cijfer betyg ocena hodnocení évaluation puan skor nilai điểm
    оценка балл оцінка βαθμολογία التقييم الدرجة ציון امتیاز स्कोर अंक คะแนน
    점수 평점 评分 評分 得分 分数 分數 打分 スコア 評価 点数 採点 評点
""")
OVERALL = _any_of("""
    overall final total average global globale finale general geral gesamt gesamtnote итоговая общая
    총점 종합 최종 전체 总分 總分 总体 總體 综合 綜合 最终 最終 总 總 総合 รวม
""")
FILLER = _any_of("my the a its quality answer response draft s is la le el mi ma meine")
ASPECT = _any_of("accuracy completeness logic clarity relevance correctness helpfulness")
VERDICT = _any_of("verdict answer result decision status conclusion judgement judgment assessment response")
# Labels of things that look like scores and are not.
NOT_A_SCORE = _any_of("""
    dates? deadline due dated updated from until on steps? pages? part section items? questions? iteration
    attempt round version ratio fraction odds probability confidence certainty progress tests? passed count
    examples? says? said states? claims? reads? wrote writes? quotes? previous earlier original target
    maximum max minimum threshold required if after once would could credit match game severity risk
    fecha datum data дата 날짜 日期 日付 วันที่
""")
OUT_OF = r"(?:/|out of|of|sur|von|de|su|van|av|из|z|trên|dari|จาก|เต็ม)"
POINTS = r"(?:points?|stars?|pts|점|分|点|คะแนน)"

# Words that make a following APPROVED a denial, a condition or a quotation.
HEDGE = _any_of("""
    not never cannot \\w+n't if unless once when after until then otherwise be would could should pending
    conditional(?:ly)? partial(?:ly)? says? said states? reads? wrote writes? quotes? claims? contains?
    ends? example expected previous(?:ly)? nicht pas non si wenn не если
""")
UNSPACED_HEDGE = _any_of("ไม่ได้ ไม่ใช่ ไม่ ไม่สามารถ จะ จึง ถึง ก่อน ว่า 후 면 后 後 不 未 ば たら")

YES = _any_of("yes sí sim oui ja да 예 네 是 是的 はい ใช่")
NO = _any_of("no não non nein nee нет 아니요 아니오 否 不是 いいえ ไม่ใช่")
