"""A long answer with a table, code and maths, in four drafts, and an endpoint that writes and judges them."""

import re

from tests.support.scripted import verdict

_WRAPPED = r"""# How compound interest works

Interest is the price of borrowed money. With **compound** interest, each payment is added to the balance, and so
earns interest of its own in every later period. Over a few months that makes little difference. Over a working life it
makes most of the difference, which is why savers are told to begin early and borrowers to pay early.

## The formula

A sum $P$ at a yearly rate $r$, paid $n$ times a year, grows in $t$ years to

$$A = P\left(1 + \frac{r}{n}\right)^{nt}$$

The rate is written as a fraction, so five percent is 0.05. The more often interest is paid, the faster the balance grows,
but the gain from paying it more often soon levels off: daily payments give hardly more than monthly ones do.

## An example

Suppose that you put $1,000 in an account at five percent, paid once a year, and that you take nothing out.

| Years | Simple interest | Compound interest |
|---|---|---|
| 1 | $1,050 | $1,050 |
| 10 | $1,500 | $1,926 |
| 20 | $2,000 | $2,653 |
| 30 | $2,500 | $4,322 |

In the first year the two columns agree, as there is no earlier interest to build on. After that the gap widens every
year, slowly at first and then quickly, until the interest on the interest is larger than the sum that you began with.

## In code

```python
def balance(principal, rate, years, payments=1):
    # the balance after some years
    growth = 1 + rate / payments
    return principal * growth ** years
```

The function takes the rate as a fraction too. Round its result only when you show it, since rounding at every step
adds small errors that grow with the balance.

## What to watch for

1. **Fees** compound just as interest does. A yearly fee of one percent takes about a quarter of a thirty-year balance.
2. **Inflation** lowers what the balance can buy. Subtract it from the rate to see the growth in today's money.
3. **Tax** may be due on each payment, which leaves less in the account to earn interest in the following year.
4. **Debt** works by the same rule, against you. A card at twenty percent doubles what you owe in under four years.

## Comparing offers

Banks quote rates in different ways, and two offers with the same headline rate can pay different sums. Look for the
effective yearly rate, which has the compounding built in. It tells you what one year really adds, whether the bank pays
monthly, quarterly or once at the end. Check also whether the rate is fixed, and whether an opening bonus runs out after
a few months, since a high rate that lasts a short while is worth less than a fair one that stays.

## Saving every month

Most people do not save one large sum, but a little from each pay packet. Every deposit then grows for as long as it has
been in the account, so the first ones do the most work. That is why ten years of saving in your twenties can be worth more
at retirement than twenty years of the same saving begun at forty.

## A rule of thumb

To find how long money takes to double, divide 52 by the rate in percent. It is close enough for a conversation, and needs
no calculator."""
FIRST = re.sub(r"(?<=[a-z,.])(?<!python)\n(?=[a-z])", " ", _WRAPPED)
SECOND = FIRST.replace("$1,926", "$1,629")
_EXAMPLE = SECOND[SECOND.index("## What to watch for") : SECOND.index("## Comparing offers")]
THIRD = (
    SECOND.replace("growth ** years", "growth ** (years * payments)")
    .replace(_EXAMPLE, "")
    .replace(
        "## A rule of thumb", _EXAMPLE.replace("about a quarter", "roughly a quarter") + "## A rule of thumb"
    )
)
FOURTH = THIRD.replace("divide 52", "divide 72").replace("needs no calculator", "works in your head")
DRAFTS = [FIRST, SECOND, THIRD, FOURTH]
_FAULTS = [
    ("accuracy", 1, "$1,926", "After ten years the balance is **$1,629**.", "Correct the figure."),
    ("logic", 2, "growth ** years", "It ignores `payments` in the exponent.", "Multiply the years by it."),
    ("completeness", 3, "divide 52", "The rule of thumb uses 72, not 52.", "Say 72."),
]


def script(endpoint):
    def judge(seen):
        if not seen.schema:
            return "open"
        names = list(seen.schema["properties"])
        if names == ["findings"]:
            return {"findings": []}
        found = {name: verdict(score, *rest) for name, score, *rest in _FAULTS if rest[0] in seen.draft}
        return {name: found.get(name, verdict(5)) for name in names}

    endpoint.drafts, endpoint.judge = list(DRAFTS), judge
