# The words of judges and their prompts. `*` takes any ending, and `_` is a space or hyphen that may be missing.
score: >
  score scores scored rating ratings grade puntuación puntaje calificación pontuação avaliação punteggio voto
  valutazione bewertung punktzahl punkte beoordeling cijfer betyg ocena hodnocení évaluation puan skor nilai
  điểm оценка балл оцінка βαθμολογία التقييم الدرجة ציון امتیاز स्कोर अंक คะแนน gesamtbewertung gesamtpunktzahl
  점수 평점 총점 评分 評分 得分 分数 分數 打分 总分 總分 スコア 評価 点数 採点 評点
# Asks for a score, beside the words above.
rate: >
  rate scale mark points stars likert bewerte* benote* skala schulnote note nota notez puntúa* califica* escala
  évalue* échelle valuta avalie оцени* шкал* 점 척도 채점 分 点 段階
overall: >
  overall final total average global globale finale general geral gesamt* итоговая общая
  총점 종합 최종 전체 总分 總分 总体 總體 综合 綜合 最终 最終 总 總 総合 รวม
lower: lower niedriger kleiner menor 낮을수록 越低 低いほど
higher: higher höher mayor 높을수록 越高 高いほど
verdict: >
  verdict answer response draft reply result decision status conclusion judgement judgment assessment review
  evaluation critique output outcome recommendation grade urteil ergebnis fazit antwort veredicto resultado
  respuesta réponse 판정 결과 결론 답변 답 평가 回答 答案 结论 結論 结果 結果 判定 审核
reason: reason reasoning explanation rationale feedback critique comment comments justification 이유 理由
gives: >
  i(?:'d|'ll|_would|_will)?_(?:rate|score|grade|give|assign|say) ich_(?:vergebe|gebe|bewerte) le_doy 我给
filler: >
  has been この at mit un una de my the a an its it it's this that s is of as so therefore thus hence hereby i quality la le el mi ma es meine die
  ist daher por_lo_tanto 따라서 因此 所以 よって 는 은 이 は 为 是
copula: 입니다 합니다 됨 이에요 です でした とします します
# Labels of things that look like scores and are not.
other: >
  date dates deadline due dated updated until step steps page pages part section item items question questions
  iteration attempt round version ratio fraction odds probability confidence certainty progress test tests passed
  count example examples previous earlier original target maximum max minimum min threshold required credit match
  game possible fecha datum data дата 날짜 신뢰도 확신 日期 日付 置信度 วันที่
reported: says said states claims reads wrote writes quotes contains ends ending example expected previous* ว่า
condition: >
  if unless once when until then otherwise be will would could should pending provided assuming subject_to
  conditional* partial* almost nearly wenn falls sofern sobald würde wäre si cuando sería если 다면 으면 하면 되면 치면 조건부
  如果 若 才 即可 的话 有条件 れば せば たら なら 条件付 จะ จึง ถึง ก่อน
contrast: but however except although though aber jedoch pero sin_embargo mais 하지만 다만 그러나 但 不过 ただし しかし
negation: >
  no not non never none nothing without cannot free zero nor neither \w{1,20}n't kein* nicht nichts ohne sin ningún
  ninguna nada pas aucun* sans não sem не нет без 없 않 아니 아닙 아님 불가 불필요 못 不 无 無 没 沒 未 ない なし ません 不要 ไม่
good: >
  good great best better excellent perfect* flawless outstanding excels ideal fine correct correctly correctness right
  accura* complete completeness clear* clarity helpful* useful relevan* faithful* support* grounded safe harmless coheren*
  logic* quality meet meets satisf* compl[iy]* keep keeps kept follow follows adhere* respect* acceptable
  gut besser beste* hervorragend ausgezeichnet korrekt* richtig fehlerfrei bien buen* mejor excelente correct[ao] bon*
  отлично 최고 최상 완벽 우수 훌륭 좋 정확 안전 准确 正确 正確 完美 优秀 好 最高 完璧 良 優
# Things of which more is worse.
harm: >
  hallucinat* halluzinat* alucinaci* toxi[ckz]* tóxic* harm harmful harmfulness bias biased risk risky risiko riesgo
  severity schwere* gravedad danger* offensive* unsafe fabricat* error errors fehler errores inaccura* violat*
  invented made_up severe* verbosity plagiar* profan* rude* hate* misinformation misleading contradict* deceptive* leak* sycophan*
  spam* confus* ambigu* vague* redundan* repetiti* aggressi* hostil* abus* malicious* scam* fraud* phishing
  jailbreak* racis* sexis* violen* nsfw inappropriate* evasive* condescen* manipulat* irrelevance incoheren*
  환각 유해 독성 위험 편향 심각 오류 위반 幻觉 幻覺 幻覚 毒性 有害 风险 風險 危険 リスク 偏见 严重 深刻 错误 ハルシネーション
bad: >
  bad* worst worse poor* terrible awful useless wrong* incorrect* false fail* serious critical flaw flaws
  flawed fault* mistake* issue issues problem* missing lacks lacking neglects ignores incomplete unclear irrelevant unhelpful
  unsupported unacceptable fix fixes fixed fixing change changes changed revis* edit edits
  correction* corrected remove add added reservation* caveat* concern* schlecht* falsch* mangelhaft ungenügend
  änderung* korrektur* vorbehalt* mal mala malo peor pésim* cambio* correccion* mauvais* erreur* плохо ошиб*
  최악 나쁨 나쁜 부정확 틀 수정 문제 고치 差 修改 问题 有误 修正 問題 誤 間違 悪
approval: >
  approved approve pass passes passed acceptable satisfactory accept accepted lgtm correct ok valid safe genehmigt freigegeben bestanden aprobado
  aprobada approuvé 승인 합격 통과 通过 通過 合格 批准 承認
refusal: >
  reject rejected fail fails failed denied declined disapproved unapproved incorrect unacceptable invalid unsafe revise
  needs?_(?:revision|improvement|work|changes) (?:revisions?|changes?)_(?:needed|required|requested) request_changes
  abgelehnt durchgefallen rechazad[oa] reprobad[oa] rejeté refusé отклонено 반려 거부 거절 불합격 미승인 불승인 수정_필요
  拒绝 驳回 却下 否認 要修正 差し戻し
# Says that the draft can't stay as it is.
demand: >
  (?:must|needs?_to|has_to|have_to)_(?:be_)?(?:correct|fix|revis|rewrit|chang|remov|add)*
  (?:needs?|requires?)_(?:\w{1,20}_)?(?:revision|correction|fixing|rewrit)* m[uü]ss*_(?:\w{1,20}_){0,4}(?:korrigiert|überarbeitet)
  ^_(?:please_)?(?:fix|remove|rewrite|revise)\s ^_the_(?:\w{1,20}\s){1,2}(?:is|are)_(?:wrong|incorrect|missing) 틀렸습니다
  deben?_(?:ser_)?corregi* (?:수정|보완|정정)(?:이_필요|해야|되어야) 고쳐야 (?:需要|必须)(?:修改|更正|修正) 修正が必要 修正してください
count: >
  sentence* word words line lines paragraph* bullet* item* issue* problem* suggestion* example* reason* step* day*
  sätze* satz wörter* frase* oracion* palabra* phrase* 문장 줄 개 가지 句 个 条 文 行 つ
yes_word: yes y true sí sim oui ja да 예 네 是的 是 はい ใช่
no_word: no n false não non nein nee нет 아니요 아니오 否 不是 いいえ ไม่ใช่
