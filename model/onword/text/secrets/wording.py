"""Tells English prose about a secret from the secret itself."""

import re


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Hardly a sentence does without these, and recovery phrases have none of them.
COMMONEST = word_set(
    """a an the of and or but to in on at by for with from as is are was were be been has had it its i we he she his
    her my our your their them not if so which who would should could than these those does did"""
)
FUNCTION_WORDS = COMMONEST | word_set(
    """about above across after again against all almost already also although always am among another any anything
    anywhere around because before being below between both can cannot do down during each either else enough even
    ever every everything everywhere few have having he here him how however inside instead into just least less like
    may me might more most much must neither never no none nor nothing now off often once one only onto other
    otherwise out outside over per please quite rather same shall since some something sometimes somewhere still such
    that then there therefore they this though through thus too under unless until up upon us using very via what
    whatever when whenever where whether while whose why will within without yet you"""
)
# What prose says that a password is, or does, and the nouns that it makes compounds with.
_SAID_OF_SECRETS = word_set(
    """absent accepted actually available bad better blank broken case-insensitive case-sensitive changed checked
    chosen common compared complex compromised configured correct created defined deprecated different difficult
    disabled displayed easy empty enabled encoded encrypted entered equal essential expired exposed false fine
    forgotten found generally generated given going gone good hard hashed held hidden identical ignored important
    included incorrect insecure invalid kept known leaked left likely locked long longer lost made mandatory masked
    meant missing necessary needed new normally null obtained okay old optional part passed possible present printed
    private probably protected provided public random read ready really rejected removed requested required reused
    revoked right rotated safe salted saved secure sensitive sent set shared short shorter shown similar simple simply
    specified stolen stored strong stronger sufficient supplied supported taken temporary true typed typically unique
    unknown unset updated used useful usually valid verified visible weak weaker written wrong
    access avoid change confirm connect continue decrypt enable encrypt enter expire expires gain get keep log login
    make match open prevent protect reset secure see sign unlock use verify work works
    attempts auth authentication based box changes complexity confirmation cracking database dialog entry expiration
    expiry field fields file form generation generator hash hashes hashing hint history input length list management
    manager managers option page parameter policies policy prompt protection recovery requirements resets reuse
    rotation rules screen security settings storage store strength string support validation value vault"""
)
_PROSE_WORDS = FUNCTION_WORDS | _SAID_OF_SECRETS
# The cursor is probed with an "x", so that is how a word ends while it is typed. Fewer letters would spare "rex".
_UNFINISHED = frozenset(word[:size] + "x" for word in _PROSE_WORDS for size in range(3, len(word) + 1))

_CHUNK = re.compile(r"[^\s\x01-\x06]++")
_MARKS = "\"'“”‘’()[]{}<>*_~,.;:!?|—–-"
_NOT_A_WORD = re.compile(r"[\d@#$%^&]|[a-z][A-Z]|[a-z]![a-z]")
_CONTRACTION = re.compile(r"(?:n['’]t|['’](?:s|ll|re|ve|d|m))\Z")


def bare(chunk: str) -> str:
    return chunk.strip(_MARKS).lower()


def words_of(text: str) -> list[str]:
    """In lower case, without punctuation."""
    return [word for chunk in _CHUNK.findall(text) if (word := bare(chunk))]


def is_function_word(word: str) -> bool:
    return word in FUNCTION_WORDS or _CONTRACTION.sub("", word) in FUNCTION_WORDS


def is_said_of_secrets(word: str) -> bool:
    return word in _SAID_OF_SECRETS or word in _UNFINISHED or is_function_word(word)


def is_no_word(chunk: str) -> bool:
    """Whether digits, symbols or inner capitals set it apart from prose."""
    return bool(_NOT_A_WORD.search(chunk))


def reads_as_prose(text: str) -> bool:
    """Whether a line or a cell is a piece of a sentence. A word alone never is."""
    words = words_of(text)
    if len(words) < 2:
        return False
    if len(words) >= 3 and text.rstrip(" \t*_\x05\x06").endswith((".", "?", ":")) and not text.islower():
        return True
    if len(words) >= 10 and text.islower():  # a recovery phrase may hold "about" or "they"
        return not COMMONEST.isdisjoint(words)
    return any(map(is_function_word, words)) or all(map(is_said_of_secrets, words))
