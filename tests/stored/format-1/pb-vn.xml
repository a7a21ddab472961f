<pbvn-typemap><predicate lemma="stack"><argmap pb-roleset="stack.01" vn-class="9.7">
<role pb-arg="0" vn-theta="Agent"/><role pb-arg="1" vn-theta="Theme"/>
</argmap></predicate></pbvn-typemap>
