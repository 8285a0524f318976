format: jb-book
root: book/introduction
parts:
  - caption: Novel orientations
    chapters:
      - file: book/orientation/fig1_paradigm
      - file: book/orientation/fig2_objects
      - file: book/orientation/table1_seeds
      - file: book/orientation/table2_training
      - file: book/orientation/fig3_accuracy_heatmaps
      - file: book/orientation/fig4_predictive_model
      - file: book/orientation/fig5_neurons
  - caption: Its supplement
    chapters:
      - file: book/orientation/figS1_other_seeds
      - file: book/orientation/figS2_other_objects
      - file: book/orientation/figS3_other_architectures
      - file: book/orientation/figS4_pretraining_and_rotation
      - file: book/orientation/figS5_model_controls
      - file: book/orientation/figS6_invariance_controls
      - file: book/orientation/figS7_other_components
      - file: book/orientation/figS8_generalizable_orientations
      - file: book/orientation/figS9_embedding
  - caption: Beyond the paper
    chapters:
      - file: book/beyond/holes_blind_or_betting
      - file: book/beyond/recipe_checks
  - caption: Reference
    chapters:
      - file: book/deviations
