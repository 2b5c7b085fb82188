"""What several assignments share: the mistakes that students make in temporal-difference learning."""
