def effects(*a):
    return []


def refuse_broken_invariants(*a):
    pass
