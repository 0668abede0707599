"""Words for the two sides of one relation, and contraries that WordNet does not link.

They fit the same sentences, so neither a corpus nor an encoder tells them from synonyms. On each line no word
to the left of the bar means what one to the right does. The lists are model-written.
"""

from collections import defaultdict
from functools import cache

_SIDES = {
    "v": """
        pay repay spend remit disburse | charge levy impose collect exact bill invoice demand assess earn
        pay repay spend remit disburse | receive owe cost save accept get
        incur bear owe | charge levy impose
        buy purchase acquire procure order | sell vend market retail peddle auction
        buy purchase sell | rent lease borrow steal
        lend loan advance | borrow owe
        give grant award donate offer provide supply bestow present confer hand | receive accept obtain get
        give grant award donate offer provide supply bestow hand | take gain earn win acquire steal
        send mail post ship dispatch transmit deliver forward | receive get
        teach instruct educate tutor | learn study
        bequeath will leave | inherit
        ask inquire enquire query question pose | answer reply respond
        win | lose forfeit
        beat defeat | lose
        lead precede | follow succeed trail
        command order | obey
        chase pursue hunt | flee escape evade
        own possess | belong
        include contain | belong
        cause produce | result
        inflict | suffer sustain incur endure undergo
        frighten scare terrify | fear dread
        please delight | like enjoy
        speak talk say tell | listen hear
        write | read
        show | see
        throw toss pitch | catch
        feed | eat
        host | visit attend
        emit release radiate secrete excrete | absorb
        import | export
        deposit | withdraw
        hire employ recruit appoint | fire dismiss sack
        attack assault | defend protect
        prosecute accuse | defend
        convict | acquit
        produce supply | consume
        rise climb soar surge jump grow increase | fall drop sink plunge plummet decline decrease shrink dip
        raise increase boost lift hike | cut lower reduce slash decrease
        start begin commence | stop end finish cease
        arrive come | leave depart
        enter join | leave exit quit
        allow permit let | forbid ban prohibit prevent
        accept approve | reject refuse decline deny
        love like enjoy adore | hate dislike detest loathe
        help aid assist | hinder harm hurt
        support back favor favour | oppose
        create build | destroy demolish
        break damage | fix mend repair
        find | lose
        pass succeed | fail
        improve | worsen deteriorate
        stimulate activate promote induce enhance | inhibit suppress repress block
        heat warm melt thaw | cool chill freeze
        laugh smile | cry weep frown
        praise | criticize criticise blame condemn
        put_on don wear | take_off remove doff
        turn_on switch_on | turn_off switch_off shut_off
    """,
    "n": """
        buyer purchaser customer client consumer | seller vendor supplier merchant producer
        lender creditor | borrower debtor
        employer boss | employee worker
        landlord owner | tenant lodger renter
        teacher tutor instructor professor | student pupil learner
        doctor physician nurse | patient
        lawyer attorney | client
        plaintiff prosecutor accuser | defendant
        parent mother father | child son daughter offspring
        ancestor predecessor | descendant successor
        host | guest visitor parasite
        master | servant slave
        predator hunter | prey
        author writer | reader
        speaker | listener audience
        sender donor giver | recipient receiver
        winner victor | loser
        attacker offender perpetrator | victim
        question query | answer reply response
        cause | effect result consequence
        problem | solution
        purchase | sale
        income revenue earnings | expense expenditure spending cost
        profit gain | loss
        fine penalty punishment | reward prize
        victory win triumph success | defeat loss failure
        rise increase growth | fall drop decline decrease reduction cut
        start beginning | end finish
        friend ally | enemy foe opponent
        risk cost drawback | benefit advantage
    """,
}


@cache
def _pairs() -> dict[tuple[str, str], set[str]]:
    others = defaultdict(set)
    for pos, lines in _SIDES.items():
        for line in lines.strip().splitlines():
            sides = [[word.replace("_", " ") for word in side.split()] for side in line.split("|")]
            for one, other in (sides, sides[::-1]):
                for word in one:
                    others[word, pos].update(other)
    return others


def are_converse(word: str, other: str, pos: str) -> bool:
    return other in _pairs().get((word, pos), ())
