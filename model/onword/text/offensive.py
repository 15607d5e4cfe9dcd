"""Recognises English slurs and profanity, which are never offered unprompted."""

import re
import unicodedata
from functools import lru_cache

# Blocked as they stand and with a plural "s". Their other forms are listed, as many (cocked, spicy) are innocent.
_WORDS = """
    arse arsed ass asses assed badass bastard bellend blowjob bollock bollocking bugger buggered buggering buggery
    butthole cock cocksucker cocksucking cum cumshot dammit damn damned damnedest damnit damnthing dick dickish
    dildo douche douchebag douchey effing goddam goddammit goddamn goddamned goddamnit gtfo handjob jerkoff jizz
    knobhead milf minge prick pussy pussies rimjob schlong scumbag skank skanky stfu tit titty titties tosser turd
    wtf

    beaner chinaman chinamen chink chinky coolie coon dago dagoes darkey darkie darky dyke fag faggot faggoty
    faggotry faggy golliwog gook gypped gyppo halfbreed heeb homo honky hottentot hymie injun jap jewess jewesses
    jigaboo kaffir kafir kike kraut ladyboy lesbo libtard midget mongoloid mulatto mulattoes negress negresses negro
    negroes negroid octoroon paki pickaninny pickaninnies piccaninny piccaninnies pikey polack poofter quadroon
    raghead redskin retard retarded sambo shemale spastic spaz spic spick squaw tard towelhead trannie tranny
    wetback wog wop yid zipperhead
"""
_BLOCKED = frozenset(word + ending for word in _WORDS.split() for ending in ("", "s")) - {"assess", "lesbos"}

# Roots that take endings and form compounds freely. Both sides are listed, to spare Scunthorpe and Yamashita.
_BEFORE = "ape|bat|bull|chicken|dip|dog|dumb|fat|half|holy|horse|jack|kick|lard|sand|smart|sons?ofa?|wise"
_AFTER = "bag|brain|face|faced|hat|head|hole|house|kicker|list|load|post|show|stain|storm|town|wad|wipe"
_ENDING = "(?:e|e?s|ed|ers?|in|ings?|y|ier|iest|iness|ish|less|z)?"
_COMPOUND = re.compile(
    rf"""
      .*(?:fuck|phuck).*
    | (?:{_BEFORE})?(?:shitt?|bitch|cunt|whore|slutt?|twat|wank|piss|crapp|nigger|niggah?)(?:ass|{_AFTER})?{_ENDING}
    | (?:{_BEFORE})?(?:ass|arse|dick|cock|crap)(?:{_AFTER}){_ENDING}
    | (?:{_BEFORE})(?:ass|arse|crap)(?:es|ed|ery)?
    | crap | whoring | whorish | shat
    """,
    re.X,
)
_SEPARATOR = re.compile(r"[\W\d_]+")


@lru_cache(maxsize=1 << 14)
def is_offensive(word: str) -> bool:
    """Whether a word, or a part of it between hyphens or apostrophes, is a slur or profane."""
    parts = _SEPARATOR.split(unicodedata.normalize("NFKC", word).casefold())
    if "-" in word:
        parts.append("".join(parts))
    return any(part in _BLOCKED or _COMPOUND.fullmatch(part) for part in parts)
