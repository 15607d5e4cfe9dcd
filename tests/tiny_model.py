"""A model small enough to train in each test run. It knows these sentences, and nothing else."""

import random

import numpy as np

from onword.mixing import features, sources
from onword.models import gate, language
from onword.models.manifest import BUNDLED
from onword.training import pipeline
from onword.training.recipes import PRESETS

SENTENCES = """
If you have any questions, please let me know.
Please let me know if it fails.
Please let me know what you think.
Thank you for your letter.
Thank you for your immediate response.
Thanks for the information.
We are sorry to hear that the order did not arrive in time for the party.
Sorry, but I believe so.
It is very important to us.
This is very important and very urgent.
This is an example.
This is a problem.
That is absolutely necessary.
It rained.
Nevertheless we went there.
It was shown.
The night ferry leaves at dusk.
Tickets are cheap, so bring a coat.
The nearest pier is nine miles away.
Use fruit, e.g. apples.
See you on Wednesday.
We meet on Tuesday.
We meet tomorrow.
She lost her iPhone.
It broke.
He said that it still wouldn't work.
They didn't ask and we don't know.
On the other hand, the plan is good.
Use bold and italic type.
It is the company's policy.
The company is small.
We separate the dogs.
Keep them separate.
Save the environment.
Send the quarterly report.
The calibration is advanced.
We run it on Kubernetes.
Unfortunately it is kind of late.
We visited the old observatory yesterday.
The committee met on Monday to discuss the budget for the coming year.
It was agreed that the meeting is on Friday.
We asked about it, and later she agreed.
Then we met the professors at dawn with joy and love from home.
Update the documentation and fix the parser.
Nothing much happened that day.
Our app is out today, so try it or get a call.
A plant is fun, and all plants are one more thing to buy.
It goes round and round again, here and now.
Some words are already there.
My answer was cut short.
Oil the gate when the rain has left.
""".strip().splitlines()

# The gate is set by hand, as so little text could not teach it: a long match in the writer's text counts most.
LOG_TRUST = {f"{where} after {n}": min(n - 1, 3) * 2.0 for where in ("document", "workspace") for n in (2, 3, 5)}


def build(folder):
    draw = random.Random(0)
    paragraphs = [" ".join(draw.choices(SENTENCES, k=3)) for _ in range(500)]
    (folder / "text.md").write_text("\n\n".join(paragraphs))
    recipe = PRESETS["tiny"].changed(language=BUNDLED / language.FILE, order=4, passes=8, minutes=30, gate_examples=50)
    pipeline.train([folder / "text.md"], folder / "model", recipe)

    path = folder / "model" / gate.FILE
    weights = {name: np.zeros_like(tensor) for name, tensor in gate.load_file(path).items()}
    weights[f"{gate.LAYERS - 1}.bias"][:] = [LOG_TRUST.get(name, 0) for name in sources.NAMES]
    gate.Gate(weights, features.NAMES, sources.NAMES).save(path)
    return folder / "model"
