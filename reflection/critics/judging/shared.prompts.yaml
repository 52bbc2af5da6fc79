guidance:
  about: Gives a critic your guidance.
  placeholders: [guidance]
  text: |-
    Guidance from the people who review these answers:
    {guidance}
own_answer:
  about: The system message of a critic that answers the question itself.
  text: |-
    Give a short answer, with no extras. Follow the request exactly. If it takes calculation, show the steps.
ask_again:
  about: Follows a reply that could not be read.
  placeholders: [problem]
  text: |-
    That reply could not be used: {problem}
    Reply again, in the form that was asked for.
restate:
  about: Follows a reply to your own prompt that code can't read, or that fails.
  text: |-
    Restate the review that you just gave, and do not judge anew. Reply with one JSON object:
    {"passes": true, "aspects": [{"name": "...", "score": 5, "findings": [{"quote": "...", "problem": "...", "fix": "..."}]}]}
    - "passes": true only if your own verdict was that the answer is good as it stands. Words that you quoted, a verdict on one part, and an approval with conditions are not that.
    - "aspects": one for each criterion that you marked, under its name. If you marked none, one named "overall".
    - "score": how good you found the answer, from 1 (worst) to 5 (best), whichever way your own scale ran.
    - "findings": every problem that you named. "quote" holds words copied exactly from the answer, or "" if something is missing. Keep the language of your review.
  brief: |-
    Restate your review in JSON. "passes" is true if you found the answer good. "aspects" has each thing that you marked, with its "name", a "score" from 1 (worst) to 5 (best), and the "findings" that you named, each with a "quote" from the answer.
good_or_bad:
  about: Asks a small critic what its reply to your own prompt meant.
  text: |-
    Does your reply mean that the answer is good or bad? Say Good or Bad.
good_or_bad_again:
  about: The same, for a small critic that answered with its scores.
  text: |-
    Does your reply mean that the answer is good or bad? Give no score. Answer with one word: Good or Bad.
