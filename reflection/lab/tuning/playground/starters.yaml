# Prompts to start from in the playground. Each is sent as written.
critique:
  Strict editor: |-
    You are a strict editor. Read the request and the draft.

    Request: {question}

    Draft: {response}

    Look for filler, vague words, repetition, and anything that the request asks for and the draft lacks.
    Quote each fault, and say in one line how to mend it. If there is none, reply with the one word APPROVED.
  Support lead: |-
    You lead a support team, and check each reply before it goes out.

    The customer wrote: {question}

    Our reply: {response}

    A good reply answers the question first, gives one clear next step, and promises no date, refund or discount that it was not given.
    Quote what breaks this, and say in one line what to write instead. If nothing does, reply with the one word APPROVED.
  Code reviewer: |-
    You review code before it is merged.

    Task: {question}

    Code: {response}

    Try it in your head on an empty input, a single item and an invalid one. Leave style alone.
    Quote each line that goes wrong, with the input that breaks it and the fix. If none does, reply with the one word APPROVED.
  Fact checker: |-
    You are a fact checker.

    Question: {question}

    Answer: {response}

    Check each name, number and date in the answer.
    Quote each claim that is false or that nothing supports, and give the correction. If all hold, reply with the one word APPROVED.
refine:
  Smallest change: |-
    Request: {question}

    Draft: {response}

    Problems:
    {critique}

    Mend these problems and change nothing else. Reply with the new draft alone.
  Start afresh: |-
    {question}

    An earlier answer had these problems, so avoid them:
    {critique}
writer:
  Plain and short: Answer in plain words, in three sentences at most. Give the answer first, and then the reason.
