(** Algorithm 1 of Definitions.v, run in the plane on rational draws.
    No second version of it is written here: [translate] reads the update off the definition. *)
From Coq Require Import QArith List FunctionalExtensionality.
From TheoryCheck Require Import Ties.Rationals Definitions.

(** Lists count from 0, and members and rounds from 1. *)
Record history := { penalty : Q; first_arm : point; other_arms : list point; truth : point;
  initials : list point; perturbations : list (list Q); choices : list nat; noises : list Q }.
Definition term {A} (default : A) (items : list A) (i : nat) := nth (i - 1) items default.
Definition initial h := term (0%Q, 0%Q) (initials h).
Definition choice h := term 1%nat (choices h).

Definition parameters_of h : parameters :=
  {| d := 2; T := length (noises h); λ := Q2R (penalty h); σ := 1; S_max := 1; δ := 1 |}.
Definition bandit_of h := @Build_bandit (parameters_of h)
  (fun x => In x (map as_vector (first_arm h :: other_arms h)))
  (first_best (first_arm h) (other_arms h)) (as_vector (truth h)).
Definition draws_of h := @Build_draws (parameters_of h)
  (fun j => as_vector (initial h j)) (fun j t => Q2R (term 0%Q (term nil (perturbations h) j) t))
  (choice h) (fun t => Q2R (term 0%Q (noises h) t)).

(** An update in rationals that does what one round of [algorithm] does. *)
Record translation (algorithm : ∀ P (B : @bandit P), @draws P → nat → mat d * (nat → vec d)) := {
  next_V : history → nat → entries → (nat → point) → entries;
  next_sums : history → nat → entries → (nat → point) → nat → point;
  faithful : ∀ h t A sums,
    algorithm _ (bandit_of h) (draws_of h) t = (as_matrix A, fun j => as_vector (sums j)) →
    algorithm _ (bandit_of h) (draws_of h) (S t)
      = (as_matrix (next_V h t A sums), fun j => as_vector (next_sums h t A sums j)) }.
Arguments next_V {algorithm}. Arguments next_sums {algorithm}.

Ltac open_history :=
  cbv beta iota zeta delta [parameters_of bandit_of draws_of d λ argmax θ_star W Z selected η].
Ltac translate algorithm :=
  eexists;
  intros h t A sums so_far;
  cbn [algorithm];
  rewrite so_far;
  open_history;
  apply f_equal2; [| apply functional_extensionality; intros j];
  in_rationals;
  apply f_equal;
  reflexivity.

(** f itself, with f 1, …, f n worked out once. Without it a run would take exponential time. *)
Fixpoint remembered (n : nat) (f : nat → point) : nat → point :=
  match n with O => f | S k => let value := f n in let rest := remembered k f in
    fun j => if Nat.eq_dec j n then value else rest j
  end.

Lemma remembered_same n f : remembered n f = f.
Proof.
  induction n as [| n earlier]; [reflexivity |].
  apply functional_extensionality; intros j.
  cbn [remembered].
  rewrite earlier.
  now destruct Nat.eq_dec as [-> |].
Qed.

Section Run.
Variable new_V : history → nat → entries → (nat → point) → entries.
Variable new_sums : history → nat → entries → (nat → point) → nat → point.
Variable h : history.
Fixpoint qstate t : entries * (nat → point) :=
  match t with
  | O => ((penalty h, 0%Q, penalty h), initial h)
  | S s => let (A, sums) := qstate s in
           (new_V h s A sums, remembered (length (initials h)) (new_sums h s A sums))
  end.
Definition qmember t j := let (A, sums) := qstate t in qtimes (qinverse A) (sums j).
Definition qarm t := qbest (first_arm h) (other_arms h) (qmember (t - 1) (choice h t)).

(** For each round, the arm pulled and then every member, as numerators and denominators. *)
Definition transcript :=
  let digits q := Qnum (Qred q) :: Zpos (Qden (Qred q)) :: nil in
  let round t := qarm t :: map (qmember t) (seq 1 (length (initials h))) in
  flat_map (fun x => digits (fst x) ++ digits (snd x)) (flat_map round (seq 1 (length (noises h)))).
End Run.

Definition algorithm_1 : translation (@state).
Proof. translate (@state). Defined.

Theorem transcript_is_of_algorithm_1 h t j :
  let new_V := next_V algorithm_1 in let new_sums := next_sums algorithm_1 in
  member (B := bandit_of h) (draws_of h) t j = as_vector (qmember new_V new_sums h t j) ∧
  ensemble_X (B := bandit_of h) (draws_of h) t = as_vector (qarm new_V new_sums h t).
Proof.
  (* The states agree by induction, and members and arms are read from the state. *)
  intros new_V new_sums.
  assert (states : ∀ s, state (B := bandit_of h) (draws_of h) s
    = let (A, sums) := qstate new_V new_sums h s in (as_matrix A, fun j => as_vector (sums j))).
  { induction s as [| s so_far]; cbn [qstate].
    - now rewrite <- identity_rational.
    - destruct (qstate new_V new_sums h s) as [A sums].
      rewrite remembered_same.
      now apply (faithful _ algorithm_1). }
  assert (members : ∀ s i,
    member (B := bandit_of h) (draws_of h) s i = as_vector (qmember new_V new_sums h s i)).
  { intros s i.
    unfold member, qmember.
    rewrite states.
    destruct (qstate new_V new_sums h s) as [A sums].
    open_history.
    now in_rationals. }
  split; [apply members |].
  unfold ensemble_X, ensemble_θ.
  rewrite members.
  apply best_rational.
Qed.
