# The default aspects and principles, by their text, as questions that a small judge answers well.
# Marks are fitted to these exact words: after a change, run `python -m benchmarks.quality fit`.
- for: [Every statement is correct., The answer makes no false or misleading claim.]
  question:
    alone: Is the answer correct?
    beside: Is their answer correct?
    problem: It says something that is wrong.
    fix: Correct what is wrong.
- for: [Every part of the question is answered.]
  question:
    alone: Does the answer do exactly what the question asks?
    problem: It leaves out a part of what was asked.
    fix: Answer every part of the question.
