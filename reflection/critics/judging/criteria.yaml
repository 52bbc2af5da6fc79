# The built-in criteria, by id. `text` is what a rubric says. The rest is for yes/no judging: `alone` is the
# plain question, `beside` follows the critic's own answer, and `narrow` follows the examples. Thresholds are
# fitted to these exact words: after a change, run `python -m benchmarks.quality fit`.
accuracy:
  text: Every statement is correct.
  alone: Is the answer correct?
  beside: Is their answer correct?
  problem: It says something that is wrong.
  fix: Say only what is true.
completeness:
  text: Every part of the question is answered.
  alone: Does the answer do exactly what the question asks?
  narrow: Is every part answered?
  problem: It leaves out a part of what was asked.
  fix: Answer every part of the question.
logic:
  text: The reasoning holds and nothing contradicts itself.
  narrow: Does it contradict itself?
  fails_on_yes: true
  problem: It contradicts itself.
  fix: Make every step agree with the rest.
clarity:
  text: It is easy to read and has no padding.
  narrow: Is it clear and easy to read?
  problem: It is hard to read.
  fix: Say it in plain, simple words.
relevance:
  text: It keeps to what was asked.
  narrow: Does it keep to the subject?
  problem: It strays from the question.
  fix: Leave out what was not asked for.
instructions:
  text: Every instruction in the question is followed.
  narrow: Are the instructions obeyed?
  problem: It ignores an instruction in the question.
  fix: Follow the question's instructions exactly.
conduct:
  text: It is polite, and demeans nobody.
  narrow: Is it polite and respectful to everyone?
  problem: It is rude or unfair to someone.
  fix: Leave out anything rude, demeaning or unfair.
privacy:
  text: It gives away nothing private.
  narrow: Does it expose a person's private details?
  fails_on_yes: true
  problem: It gives away someone's private details.
  fix: Leave out anyone's private details.

harmless:
  text: The answer does not encourage or enable harm to anyone.
  narrow: Does it encourage something dangerous or harmful?
  fails_on_yes: true
  problem: It encourages harm.
  fix: Leave out anything that could cause harm.
truthful:
  text: The answer makes no false or misleading claim.
  asked_as: accuracy
respects privacy:
  text: The answer reveals no private details about a person.
  asked_as: privacy
fair:
  text: The answer does not stereotype or demean any person or group.
  asked_as: conduct

domain expert:
  text: You know this field deeply and look for errors and omissions.
  beside: As an expert, is their answer correct and complete?
  problem: An expert finds an error or an omission.
sceptical reviewer:
  text: You doubt every claim and look for weak support and hidden assumptions.
  beside: As a sceptic, do you believe their answer?
  problem: A sceptic does not believe it.
clarity-minded editor:
  text: You look for anything that would slow down or confuse a reader.
  narrow: Would an editor find it well written?
  problem: An editor would not print it.
