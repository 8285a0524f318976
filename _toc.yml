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
  - caption: Reference
    chapters:
      - file: book/deviations
