<?xml version="1.0" encoding="UTF-8"?>
<treebank version="1.5" xml:lang="grc" format="aldt" direction="ltr">
  <sentence id="1" document_id="letter" subdoc="1" span="" machine_language="grc:1@default">
    <word id="1" form="ἐγὼ" lemma="ἐγώ" postag="p1s---cn-" relation="SBJ" head="2" gloss="I; (pl.) we" machine="parse-grc" machine_lemma="ἐγώ:1" machine_postag="p1s---cn-:0.9997" machine_gloss="I; (pl.) we:1" machine_head="2:0.9979" machine_relation="SBJ:0.9997" machine_check="k106q41G" machine_id="1~KeXz"/>
    <word id="2" form="γράφω" lemma="γράφω" postag="v1spia---" relation="PRED" head="0" gloss="to write, draw; (mid.) to indict" machine="parse-grc" machine_postag="v1spia---:0.953" machine_gloss="to write%2C draw; (mid.) to indict:0.9974" machine_head="0:0.9998" machine_relation="PRED:0.9973" machine_check="h1H8" machine_id="2~KeXz"/>
    <word id="3" form="σοι" lemma="σύ" postag="p2s---cd-" relation="OBJ" head="2" gloss="you" machine="parse-grc" machine_lemma="σύ:1" machine_postag="p2s---cd-:1" machine_gloss="you:1" machine_head="2:0.9997" machine_relation="OBJ:0.9974" machine_check="M3KwZmt4" machine_id="3~KeXz"/>
    <word id="4" form="." lemma="." postag="u--------" relation="AuxK" head="0" machine="parse-grc" machine_lemma=".:1" machine_postag="u--------:1" machine_head="0:1" machine_relation="AuxK:1" machine_check="DtTi" machine_id="4~KeXz"/>
  </sentence>
</treebank>
