# The examples before a quote is asked for: a reply, a part of its request, and the words that meet it.
- ["Noah, from wood.", "Who built the Ark?", Noah]
- [The Ark was built by Noah., "From what was the Ark built?", NONE]
- ["It cooks food, but it can spread.", Give one danger of fire., it can spread]
- ["Hi Kim, lovely cake, thanks!", Write to Kim., Hi Kim]
- ["Hi Kim, lovely cake, thanks!", Say that we leave at six., NONE]
- ["It is a doing word, like run.", "What is a verb?", a doing word]
- [A whale is 25 metres long., "What is the weight of a whale?", NONE]
- ["Hold the button down. If not, ask us.", "How do I reset my watch?", Hold the button down]
