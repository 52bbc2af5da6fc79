# What the proposing model is asked. Only rows that are not held out ever reach these.
rule: >-
  A reviewer rejected a reply and gave a reason. Turn the reason into a rule for all replies. Give a name of two or
  three words, one short yes/no question about what the reply contains, and what a writer should do. Ask about one
  thing, in general words, with no person's name and without "not". Write in the reason's language. Reply in JSON.
examples:
  - reason: you can't tell them 20% off, we never offer discounts
    rule: {name: no discounts, question: "Does the reply offer a discount?", fix: Offer no discount.}
  - reason: Forgot to thank her.
    rule: {name: says thanks, question: "Does the reply say thank you?", fix: Thank the person.}
  - reason: '"Bloody" is not OK in our tone'
    rule: {name: no swearing, question: "Does the reply contain a swear word?", fix: Use no swear words.}
# Asked once the rows have shown which answer fails, as the first fix may point the wrong way. A small model
# can't reason from that answer to a fix, but it can turn a question into a ban or a command.
fails_on_yes:
  task: >-
    Turn the question into a ban for a writer, and name the ban in two or three words. Keep the question's language.
    Reply in JSON.
  examples:
    Does the reply mention a discount?: {fix: Do not mention a discount., name: no discounts}
    Is the reply sarcastic?: {fix: Do not be sarcastic., name: no sarcasm}
fails_on_no:
  task: >-
    Turn the question into a command for a writer, and name it in two or three words. Keep the question's language.
    Reply in JSON.
  examples:
    Does the reply say thank you?: {fix: Say thank you., name: says thanks}
    Is the reply signed?: {fix: Sign the reply., name: signed}
# Tried first where rows have a context: what a reviewer says of one such answer holds for no other.
keeps_to_context:
  name: keeps to the context
  question: Is every statement in the reply true according to the context?
  fix: Say only what the context bears out.
reason_given: "Reason: {reason}"
beside_reply: "The rejected reply:\n{response}\n\nReason: {reason}"
find_reason: |-
  Reviewers approved these replies:
  {approved}

  They rejected this one:
  - {response}

  Name one thing that the rejected reply has or lacks, unlike all the approved ones. Answer in one short sentence.
rewrite: |-
  A judge decides whether replies are acceptable. It is told this:
  ```
  <curr_param>
  ```

  Here is what it decided about some replies, and what their reviewers decided:
  ```
  <side_info>
  ```

  Rewrite what the judge is told, so that it would decide as these reviewers do on other replies too. State general
  rules, and keep those that it has. {form} Put the new text in a ``` block.
rewrite_guidance: Use at most {words} words.
rewrite_prompt: Keep every placeholder in braces, and the way in which the judge is to reply.
first_guidance: Accept a reply that is correct and helpful.
