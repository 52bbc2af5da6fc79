description: For word problems. Code works out each written sum again, and only a wrong one sends the draft back.
critics: [{checks: {arithmetic: true}}]
writer_prompt: 'Work step by step, and write each calculation as an equation. End with "The answer is:" and the result.'
